using System.Runtime.CompilerServices;

namespace OpenSim.Region.PhysicsModule.Heft;

// Where a prim is, how it moves, and what pushes it.
partial class PrimActor
{
    /// <summary>
    /// Far beyond what moves the heaviest object at the speed cap, and well within the library's range.
    /// </summary>
    const float MaxPush = 1e12f;
    /// <summary>How far past a border a leaving object is reported, and how far inside one that stays is put.</summary>
    const float MinOverhang = 0.1f, MaxOverhang = 2, Setback = 0.5f;

    /// <summary>Stale for a child that is welded to its root.</summary>
    Vector3 position;
    Quaternion rotation;
    Motion? motion;

    Motion Motion => motion ??= new();

    // A welded child's getters go through its root. The rest take no lock: packet threads call them at high rates.
    public override Vector3 Position
    {
        get => WeldedTo is { } root ? root.position + motion!.Offset * root.rotation : position;
        set
        {
            if (!Accepts(Sane.IsFinite(value))) return;
            value = Sane.Place(value);
            if (MoveChild(value, null)) return;
            lock (Scene.Gate)
            {
                if (value.Equals(position) && !IsBeingStepped) return;
                position = value;
                Mark(Dirty.Position);
                if (motion is { IsOutside: true } && IsInBounds(value)) Restart();
            }
        }
    }

    public override Quaternion Orientation
    {
        get => WeldedTo is { } root ? root.rotation * motion!.Turn : rotation;
        set
        {
            Quaternion? unit = Sane.Unit(value);
            if (!Accepts(unit != null) || MoveChild(null, unit)) return;
            lock (Scene.Gate)
            {
                if (unit!.Value.Equals(rotation) && !IsBeingStepped) return;
                rotation = unit.Value;
                Mark(Dirty.Rotation);
            }
        }
    }

    /// <summary>Whether a step is changing the very values that a setter would compare with.</summary>
    bool IsBeingStepped => isDynamic && Scene.IsStepping;

    public override Vector3 Velocity
    {
        get
        {
            if (WeldedTo is { } root) return root.Velocity;
            if (!isPhysical) return Vector3.Zero;
            if (motion!.Impulse.IsZero()) return motion.Velocity;
            lock (Scene.Gate)
                return Sane.Shortened(motion.Velocity + motion.Impulse / BodyMass, Scene.Settings.MaxSpeed.Value);
        }
        set
        {
            if (isPhysical)
                SetRate(ref motion!.Velocity, ref motion.Impulse, value, Scene.Settings.MaxSpeed.Value, Dirty.Velocity);
        }
    }

    public override Vector3 RotationalVelocity
    {
        get => WeldedTo?.RotationalVelocity ?? (isPhysical ? motion!.Spin : Vector3.Zero);
        set
        {
            if (isPhysical)
                SetRate(ref motion!.Spin, ref motion.AngularImpulse, value, Scene.Settings.MaxSpin.Value, Dirty.Spin);
        }
    }

    void SetRate(ref Vector3 rate, ref Vector3 impulse, Vector3 value, float limit, Dirty change,
        [CallerMemberName] string member = "")
    {
        if (!Accepts(Sane.IsFinite(value), member)) return;
        lock (Scene.Gate)
        {
            impulse = Vector3.Zero;
            if (Root != null || (value.Equals(rate) && !IsBeingStepped)) return;
            rate = Sane.Shortened(value, limit);
            Mark(change);
        }
    }

    public override Vector3 TargetVelocity { get => Velocity; set => Velocity = value; }

    public override void SetMomentum(Vector3 momentum) => Velocity = momentum;

    /// <summary>It follows from the motion, so setting it does nothing.</summary>
    public override Vector3 Acceleration
    {
        get => WeldedTo?.Acceleration ?? motion?.Acceleration ?? Vector3.Zero;
        set { }
    }

    public override Vector3 Force
    {
        get => motion?.Force ?? Vector3.Zero;
        set
        {
            if (!Accepts(Sane.IsFinite(value)) || value.Equals(Force)) return;
            lock (Scene.Gate) Set(ref Motion.Force, Sane.Shortened(value, MaxPush), Dirty.Properties);
        }
    }

    public override Vector3 Torque
    {
        get => motion?.Torque ?? Vector3.Zero;
        set
        {
            if (!Accepts(Sane.IsFinite(value)) || value.Equals(Torque)) return;
            lock (Scene.Gate) Set(ref Motion.Torque, Sane.Shortened(value, MaxPush), Dirty.Properties);
        }
    }

    /// <summary>An impulse, or with <paramref name="pushforce"/> a force for one of ubODE's steps.</summary>
    public override void AddForce(Vector3 force, bool pushforce) => Push(pushforce ? force / 55 : force, Vector3.Zero);

    /// <summary>Always an angular impulse.</summary>
    public override void AddAngularForce(Vector3 force, bool pushforce) => Push(Vector3.Zero, force);

    void Push(Vector3 linear, Vector3 angular)
    {
        if (!Accepts(Sane.IsFinite(linear) && Sane.IsFinite(angular), "impulse")) return;
        lock (Scene.Gate)
        {
            PrimActor owner = WeldedTo ?? this;
            if (!owner.isPhysical || owner.isSelected) return;
            owner.Motion.Impulse += Sane.Shortened(linear, MaxPush);
            owner.Motion.AngularImpulse += Sane.Shortened(angular, MaxPush);
            owner.Mark(Dirty.Impulse);
        }
    }

    /// <summary>The host's bits are 2, 4 and 8 for X, Y and Z.</summary>
    public override void LockAngularMotion(byte axislocks)
    {
        uint axes = (uint)(axislocks >> 1) & (HEFT_AXIS_X | HEFT_AXIS_Y | HEFT_AXIS_Z);
        if (axes == (motion?.LockedAxes ?? 0)) return;
        lock (Scene.Gate) Set(ref Motion.LockedAxes, axes, Dirty.Properties);
    }

    /// <summary>Takes in a step's result, except where a setter came meanwhile.</summary>
    /// <returns>Whether there is anything to tell viewers.</returns>
    internal bool Absorb(in HeftBodyUpdate update)
    {
        if (!isDynamic || !isPhysical || update.body.id != body.id) return false;
        Motion own = motion!;
        ref readonly HeftBodyState state = ref update.state;
        if ((dirty & Dirty.Position) == 0) position = state.pose.position;
        if ((dirty & Dirty.Rotation) == 0) rotation = state.pose.rotation;
        if ((dirty & Dirty.Velocity) == 0) own.Velocity = state.linear_velocity;
        if ((dirty & Dirty.Spin) == 0) own.Spin = state.angular_velocity;
        // Viewers extrapolate, so what stands still must report exact zeros.
        bool isStill = state.asleep != 0 || state.suspended != 0 || own.Velocity.IsZero();
        own.Acceleration = isStill ? Vector3.Zero : update.acceleration;
        return true;
    }

    /// <summary>Has the host tell viewers, and start a crossing if the object has left the region.</summary>
    internal void ReportMotion()
    {
        if (IsRemoved) return;
        if (Root == null) RequestPhysicsterseUpdate();
        else ShowSwing();
    }

    bool IsInBounds(Vector3 p) => p.X >= 0 && p.X < Scene.SizeX && p.Y >= 0 && p.Y < Scene.SizeY
        && p.Z is > HeftScene.Floor and < HeftScene.Ceiling;

    /// <summary>
    /// The library has suspended the body beyond the bounds. It stays so, and reports the velocity it had.
    /// </summary>
    /// <returns>Whether the host should be told.</returns>
    internal bool StopAtBounds()
    {
        isSuspended = true;
        Mark(Dirty.Mode);
        if (!isPhysical || (dirty & Dirty.Position) != 0) return false;
        if (Root != null)
        {
            // A jointed child cannot cross alone, so the border is a wall to it.
            TurnBack();
            return false;
        }
        Motion.IsOutside = true;
        Mark(Dirty.Position);
        position = new(Overhang(position.X, Scene.SizeX), Overhang(position.Y, Scene.SizeY),
            Math.Clamp(position.Z, HeftScene.Floor, HeftScene.Ceiling));
        if (position.Z is <= HeftScene.Floor or >= HeftScene.Ceiling) HaltLinkset();
        else if (Scene.Host.DisableObjectTransfer || IsInBounds(position)) TurnBack();
        return true;
    }

    static float Overhang(float at, float size) =>
        at <= 0
            ? Math.Clamp(at, -MaxOverhang, -MinOverhang)
            : at >= size ? Math.Clamp(at, size + MinOverhang, size + MaxOverhang) : at;

    public override void CrossingStart()
    {
        lock (Scene.Gate)
        {
            if (!isPhysical || Root != null) return;
            Motion.IsCrossing = true;
            Mark(Dirty.Mode);
        }
        StoreFittings(isCrossing: true);
    }

    public override void CrossingFailure()
    {
        lock (Scene.Gate)
        {
            if (motion is not ({ IsCrossing: true } or { IsOutside: true })) return;
            TurnBack();
        }
        StoreFittings(isCrossing: false);
        RequestPhysicsterseUpdate();
    }

    void TurnBack()
    {
        position.X = Math.Clamp(position.X, Setback, Scene.SizeX - Setback);
        position.Y = Math.Clamp(position.Y, Setback, Scene.SizeY - Setback);
        (Motion.IsCrossing, Motion.IsOutside) = (false, false);
        HaltLinkset();
        StopVehicle();
        Mark(Dirty.Position | Dirty.Mode);
    }

    /// <summary>Puts a body that the library suspended back into the simulation.</summary>
    internal void Restart()
    {
        (Motion.IsOutside, isSuspended) = (false, true);
        Mark(Dirty.Mode);
    }
}
