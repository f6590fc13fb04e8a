using OpenMetaverse.StructuredData;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

// BulletSim's extended-physics script calls: flexible linksets and axis limits, made of the library's joints.
unsafe partial class PrimActor
{
    const int Done = 0, Refused = -1;

    /// <summary>Set while a child's pose is written to the host, which echoes it straight back.</summary>
    [ThreadStatic]
    static bool isShowingSwing;

    Joints Joints => Motion.Joints ??= new();

    bool IsFlexible => motion?.Joints is { LinksetType: not LinksetType.Compound };

    /// <summary>Called on the root, with the root's actor, a child's or null, and then the script's values.</summary>
    public override object? Extension(string pFunct, params object[] pParams)
    {
        var child = pParams.Length > 1 && pParams[1] is PrimActor other && other != this && other.Scene == Scene
            ? other
            : null;
        try
        {
            (int result, OSDMap? store, PrimActor changed) = (Refused, null, child ?? this);
            lock (Scene.Gate)
            {
                result = Extend(pFunct, child, new JointList(pParams));
                if (result != Refused && !pFunct.Contains(".Get")) store = changed.Joints.Store();
            }
            if (store != null && changed.HostPart is { } part) Joints.Write(part, store);
            return result;
        }
        catch (FormatException problem)
        {
            Log.Limited($"Ignored {pFunct} for {this}: {problem.Message}");
            return Refused;
        }
    }

    int Extend(string function, PrimActor? child, JointList values)
    {
        switch (function)
        {
            case "BulletSim.GetLinksetType":
                return (int)(motion?.Joints?.LinksetType ?? LinksetType.Compound);
            case "BulletSim.SetLinksetType":
                Joints.LinksetType = values.Choice<LinksetType>();
                foreach (PrimActor each in Children) each.Rehang();
                return (int)Joints.LinksetType;
            case "BulletSim.GetLinkType" when child != null && IsFlexible:
                return (int)(child.motion?.Joints?.Link?.Type ?? LinkType.Fixed);
            case "BulletSim.ChangeLinkType" when child != null && IsFlexible:
                child.ChangeLink(this, link => link.Type = values.Choice<LinkType>());
                return Done;
            case "BulletSim.ChangeLinkParams" when child != null && IsFlexible:
                child.ChangeLink(this, values.ReadInto);
                return Done;
            case "BulletSim.AxisLockLimits":
                Freedom[] locks = [.. Joints.Locks ?? Enumerable.Repeat(Freedom.Free, 6)];
                values.ReadInto(locks);
                Joints.Locks = locks.All(axis => axis.IsFree) ? null : locks;
                DestroyJoint();
                Mark(Dirty.Joints);
                return Done;
            case "BulletSim.DisableDeactivation":
                Joints.NeverSleeps = values.Integer() != 0;
                Mark(Dirty.Properties);
                return Done;
            default:
                return Refused;
        }
    }

    /// <summary>Works on a copy, so that a list with a mistake in it changes nothing.</summary>
    void ChangeLink(PrimActor root, Action<Link> change)
    {
        Link link = Joints.Link is { } old ? Link.Restore(old.Store()) : new();
        if (link.Type == LinkType.Fixed)
        {
            if (Root == null) MeasureFrom(root);
            (link.RestOffset, link.RestTurn) = (Motion.Offset, Motion.Turn);
        }
        change(link);
        Joints.Link = link;
        DestroyJoint();
        Rehang();
    }

    /// <summary>Introduces the host's side of this prim, and takes up what was stored with it.</summary>
    internal void Meet(SceneObjectPart part)
    {
        HostPart = part;
        NoticeOwner();
        MeetCharacter(part);
        if (Fittings.Read(part) is { } fittings)
        {
            Fit(fittings);
            if (fittings != fittings.Parked) StoreFittings(isCrossing: false);
        }
        if (Joints.Read(part) is not { } stored) return;
        lock (Scene.Gate)
        {
            Motion.Joints ??= stored;
            Mark(Dirty.Properties | Dirty.Joints);
            Rehang();
        }
    }

    /// <summary>Gives a child its own body or welds it again, as its link and its root now say.</summary>
    void Rehang()
    {
        if (Root is not { } root || Motion.Joints is not { } joints) return;
        bool wanted = root.IsFlexible && joints.Link is { Type: not LinkType.Fixed };
        if (wanted != joints.IsJointed)
        {
            if (wanted) FollowRoot();
            else DestroyBody();
            (Motion.Velocity, Motion.Spin, joints.IsJointed) = (root.Velocity, root.RotationalVelocity, wanted);
            root.Mark(Dirty.Shape);
        }
        Mark(Dirty.Joints);
    }

    /// <summary>Puts a jointed child where its offset from the root says.</summary>
    void FollowRoot()
    {
        PrimActor root = Root!;
        (position, rotation) = (root.position + Motion.Offset * root.rotation, root.rotation * Motion.Turn);
        Mark(Dirty.Pose);
    }

    /// <summary>After the root's own body: its joint to the world, and its jointed children with theirs.</summary>
    void FlushJoints(Dirty changes, bool dynamic, bool suspended)
    {
        if (Motion.Joints is not { } joints) return;
        if ((changes & Dirty.Pose) != 0) DestroyJoint();
        if (joints is { Locks: { } locks, Handle.id: 0 } && isDynamic) CreateJoint(LimitsAgainstWorld(locks), default);
        if (!IsFlexible) return;
        foreach (PrimActor child in Children)
        {
            if (child.WeldedTo != null) continue;
            // What moves or pushes the root as a whole is meant for the whole object.
            if ((changes & Dirty.Pose) != 0) child.FollowRoot();
            if ((changes & Dirty.Velocity) != 0) child.Motion.Velocity = Motion.Velocity;
            child.dirty |= changes & (Dirty.Velocity | Dirty.Properties | Dirty.Material | Dirty.Shape);
            child.FlushBody(dynamic && child.isPhysical, suspended);
            if (child.Joints.Handle.id == 0 && child.isDynamic && isDynamic)
                child.CreateJoint(child.Joints.Link!.Describe(child.Mass, child.size), body);
        }
    }

    HeftJointDef LimitsAgainstWorld(Freedom[] locks)
    {
        HeftJointDef def = Defaults.Joint;
        (def.type, def.frame_a) = (HEFT_JOINT_SIX_AXIS, HeftPose.Of(position, rotation));
        def.linear = new() { x = locks[0].ToAxis(0, 0), y = locks[1].ToAxis(0, 0), z = locks[2].ToAxis(0, 0) };
        def.angular = new() { x = locks[3].ToAxis(0, 0), y = locks[4].ToAxis(0, 0), z = locks[5].ToAxis(0, 0) };
        return def;
    }

    void CreateJoint(HeftJointDef def, HeftBody anchor)
    {
        (def.body_a, def.body_b) = (anchor, body);
        HeftJoint joint;
        if (Check(heft_joint_create(Scene.World, &def, &joint))) Joints.Handle = joint;
    }

    void DestroyJoint()
    {
        if (Joints.Handle.id != 0) heft_joint_destroy(Scene.World, Joints.Handle);
        Joints.Forget();
    }

    /// <summary>Once a step's results are all in, notes where a jointed child has swung to.</summary>
    internal void FollowJoints()
    {
        if (Root is { } root && ((dirty | root.dirty) & Dirty.Pose) == 0) MeasureFrom(root);
    }

    /// <summary>
    /// The host never reads a child's pose from its actor, so viewers see a swing only if it is written.
    /// </summary>
    void ShowSwing()
    {
        if (HostPart is not { } part) return;
        isShowingSwing = true;
        try
        {
            if (!part.OffsetPosition.ApproxEquals(Motion.Offset, SamePlace)) part.OffsetPosition = Motion.Offset;
            else if (part.RotationOffset.ApproxEquals(Motion.Turn, SameTurn)) return;
            part.RotationOffset = Motion.Turn;
            part.ScheduleTerseUpdate();
        }
        finally
        {
            isShowingSwing = false;
        }
    }
}
