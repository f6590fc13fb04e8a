using System.Runtime.CompilerServices;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// What prims and avatars share. An actor is the store of record: getters read its fields, and setters change them
/// under the scene's gate and call <see cref="Enqueue"/>. The library hears of it in <see cref="Flush"/>.
/// </summary>
abstract class HeftActor(HeftScene scene) : PhysicsActor
{
    internal readonly HeftScene Scene = scene;

    /// <summary>Finds the actor in the scene's table. Zero once it is removed.</summary>
    internal uint Slot;

    internal bool IsQueued;

    /// <summary>Whether touches are being followed. Once they are, they always are.</summary>
    internal bool TracksTouches;

    /// <summary>Made when something first touches it.</summary>
    internal Touches? Touches;

    /// <summary>Set while it follows paths.</summary>
    internal Guide? Guide;

    bool isSubscribed;

    internal bool IsRemoved => Slot == 0;

    /// <summary>
    /// For the library: this actor's slot, and the id by which others know it in collisions, which is its root's.
    /// </summary>
    internal ulong UserData =>
        (ulong)ParentActor.LocalID << 32 | Slot | (ParentActor == this ? 0 : ActorTable.ChildBit);

    /// <summary>The body that stands for it in the library, if there is one.</summary>
    internal abstract HeftBody Body { get; }

    /// <summary>
    /// Sends the library what changed. Called under the gate, before a step or a ray, never during a step.
    /// </summary>
    internal abstract void Flush();

    /// <summary>The world was rebuilt: drops all handles, and queues everything again.</summary>
    internal abstract void Forget();

    /// <summary>Whether an unchanged set of touches is worth reporting every frame. Called outside the gate.</summary>
    internal virtual bool WantsRepeatedTouches() => true;

    /// <summary>A last chance, under the gate, to amend the contacts before they are reported.</summary>
    internal virtual void AmendTouches(Dictionary<uint, ContactPoint> contacts) { }

    /// <summary>The console changed a setting. Called under the gate.</summary>
    internal virtual void OnSettingsChanged() { }

    protected void Enqueue() => Scene.Enqueue(this);

    protected virtual void TrackTouches() => TracksTouches = true;

    /// <summary>Whether a value from the host is usable. If not, the log says so.</summary>
    protected bool Accepts(bool isUsable, [CallerMemberName] string member = "")
    {
        if (!isUsable) Log.Limited($"Ignored an impossible {member} for {this}");
        return isUsable;
    }

    /// <summary>
    /// Whether a library call succeeded. A failed world is the next step's business; the rest is logged.
    /// </summary>
    internal bool Check(int status)
    {
        if (status is not (HEFT_OK or HEFT_WORLD_FAILED)) Log.Limited($"Could not update {this}: {Library.LastError}");
        return status == HEFT_OK;
    }

    /// <summary>What people call it.</summary>
    internal virtual string Title => SOPName ?? Name ?? "";

    /// <summary>Its name and place, for the log and the console.</summary>
    public override string ToString() =>
        FormattableString.Invariant(
            $"\"{Title}\" ({LocalID}) at <{Position.X:F1}, {Position.Y:F1}, {Position.Z:F1}> in {Scene.RegionName}");

    // Frames are longer than any interval that the host asks for.
    public override void SubscribeEvents(int ms)
    {
        lock (Scene.Gate)
        {
            isSubscribed = true;
            if (!TracksTouches) TrackTouches();
            if (Touches != null) Scene.Collisions.Renew(Touches);
        }
    }

    public override void UnSubscribeEvents() => isSubscribed = false;

    public override bool SubscribedEvents() => isSubscribed;

    public override bool CollidingGround { get => Touches?.HasLand == true; set { } }

    public override bool CollidingObj { get => Touches?.Count > (CollidingGround ? 1 : 0); set { } }

    public override float CollisionScore { get => Scene.Inspect(this).work; set { } }

    public override bool Stopped => Velocity.IsZero() && RotationalVelocity.IsZero();

    public override Vector3 GeometricCenter => Position;

    // The host neither reads nor sets these three.
    public override bool Grabbed { set { } }

    public override bool Kinematic { get => false; set { } }

    public override bool ThrottleUpdates { get => false; set { } }
}
