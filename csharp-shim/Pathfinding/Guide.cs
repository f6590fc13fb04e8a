using OpenMetaverse;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>A task, with its points and whom it is about.</summary>
sealed record Order(HeftTask Task, Vector3[]? Points = null, UUID Target = default)
{
    public static readonly Order Stop = new(default(HeftTask));
}

/// <summary>
/// Keeps the library's agent in step with what scripts want of an object or an NPC. The gate guards it.
/// </summary>
abstract unsafe class Guide(HeftActor actor)
{
    public readonly HeftActor Actor = actor;

    /// <summary>The parcels that it may not enter, which any thread may write.</summary>
    public volatile uint[] Barred = [];

    /// <summary>Where the feet of an order's target were before this frame.</summary>
    (Order? Order, (HeftPose Feet, Vector3 Velocity)? Target) sighting;
    HeftCharacter known;
    Order? sentOrder;
    uint[]? sentBarred;
    bool isDescribed;

    public Order Order { get; set; } = Order.Stop;

    public abstract UUID Owner { get; }

    protected abstract HeftCharacter Character { get; }

    protected abstract HeftAgentDef Describe(HeftAgentDef def);

    /// <summary>Asks the host, so the gate must not be held, here and in the next two methods.</summary>
    public abstract bool MayEnter(Parcel parcel);

    public abstract void Tell(PathUpdate news);

    /// <summary>Before each frame. Says whether it is still wanted.</summary>
    public virtual bool Look()
    {
        Order order = Order;
        sighting = (order, order.Target.IsZero() ? null : Find(order.Target));
        return !Actor.IsRemoved;
    }

    (HeftPose, Vector3)? Find(UUID target)
    {
        static (HeftPose, Vector3)? Sanely(Vector3 center, float height, Quaternion turn, Vector3 velocity) =>
            Sane.IsFinite(center) && Sane.IsFinite(velocity)
                ? (HeftPose.Of(center - Vector3.UnitZ * (height / 2), Sane.Unit(turn) ?? Quaternion.Identity),
                    Sane.Shortened(velocity, 100))
                : null;

        if (Actor.Scene.Host.GetScenePresence(target) is { IsChildAgent: false, IsDeleted: false } avatar)
            return Sanely(avatar.AbsolutePosition, avatar.Appearance.AvatarBoxSize.Z, avatar.GetWorldRotation(),
                avatar.Velocity);
        return Actor.Scene.Host.GetSceneObjectPart(target) is { ParentGroup.IsDeleted: false } part
            ? Sanely(part.GetWorldPosition(), part.Scale.Z, part.GetWorldRotation(), part.Velocity)
            : null;
    }

    public void Redescribe() => isDescribed = false;

    public void Send(HeftNavigator navigator)
    {
        HeftCharacter character = Character;
        if (character.id != known.id) (known, sentOrder, sentBarred, isDescribed) = (character, null, null, false);
        if (character.id == 0) return;
        if (!isDescribed)
        {
            HeftAgentDef def = Describe(Pathfinder.WalkerFor(Actor.Scene.Settings, Owner));
            def.user_data = Actor.UserData;
            isDescribed = true;
            Actor.Check(heft_agent_set(navigator, character, &def));
        }
        if (Barred is var barred && barred != sentBarred)
            fixed (uint* first = sentBarred = barred)
                Actor.Check(heft_agent_bar_zones(navigator, character, first, (nuint)barred.Length));
        if (Order.Task.type is HEFT_TASK_PURSUE or HEFT_TASK_EVADE)
        {
            // An order that came after the look waits for the next.
            if (sighting.Order?.Target != Order.Target) return;
            var (feet, velocity) = sighting.Target.GetValueOrDefault();
            Actor.Check(heft_agent_set_target(navigator, character, sighting.Target == null ? null : &feet, velocity));
        }
        if (ReferenceEquals(Order, sentOrder)) return;
        HeftTask task = (sentOrder = Order).Task;
        HeftPosition[] points = [.. (Order.Points ?? []).Select(point => (HeftPosition)point)];
        fixed (HeftPosition* first = points)
        {
            task.points = first;
            (task.size, task.point_count) = ((uint)sizeof(HeftTask), (nuint)points.Length);
            Actor.Check(heft_agent_assign(navigator, character, &task));
        }
    }

    /// <summary>So that a character which is made anew does not set out again on an errand that is over.</summary>
    public void Note(PathUpdate news)
    {
        bool isErrand = Order.Task.type is HEFT_TASK_GO_TO or HEFT_TASK_GO_STRAIGHT_TO or HEFT_TASK_FLEE;
        bool isOver = isErrand
            ? news != PathUpdate.PU_SLOWDOWN_DISTANCE_REACHED
            : news is PathUpdate.PU_FAILURE_TARGET_GONE or PathUpdate.PU_FAILURE_NO_VALID_DESTINATION
                or PathUpdate.PU_FAILURE_INVALID_START;
        if (isOver) Order = sentOrder = Order.Stop;
    }

    public virtual void Release(HeftNavigator navigator) => heft_agent_remove(navigator, known);
}
