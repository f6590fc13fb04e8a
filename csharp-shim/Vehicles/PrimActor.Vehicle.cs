namespace OpenSim.Region.PhysicsModule.Heft;

// The llSetVehicle* calls. Presets, clamps and behaviour are the library's.
unsafe partial class PrimActor
{
    VehicleState? Driven => motion?.Vehicle;

    public override int VehicleType
    {
        get => (int)(Driven?.Type ?? Vehicle.TYPE_NONE);
        set
        {
            var type = (Vehicle)value;
            if (!Accepts(type is >= Vehicle.TYPE_NONE and <= Vehicle.TYPE_BALLOON)) return;
            lock (Scene.Gate)
            {
                if (type == Vehicle.TYPE_NONE && Driven == null) return;
                // On ubODE a boat inherits this one flag, which scripts that change type have been tuned with.
                bool keepsPitchFree = type == Vehicle.TYPE_BOAT && Driven?.HasFlag(HEFT_VEHICLE_FLAG_LIMIT_ROLL_ONLY) == true;
                Motion.Vehicle = type == Vehicle.TYPE_NONE ? null : new(type);
                if (keepsPitchFree) Driven?.SetFlags(HEFT_VEHICLE_FLAG_LIMIT_ROLL_ONLY, true);
                Mark(Dirty.Vehicle);
            }
        }
    }

    public override void VehicleFloatParam(int param, float value) =>
        SetVehicleParameter(param, new(value, value, value, 0), VehicleState.Width(param) is 1 or 3);

    public override void VehicleVectorParam(int param, Vector3 value) =>
        SetVehicleParameter(param, new(value, 0), VehicleState.Width(param) == 3);

    public override void VehicleRotationParam(int param, Quaternion rotation) =>
        SetVehicleParameter(param, new(rotation.X, rotation.Y, rotation.Z, rotation.W), VehicleState.Width(param) == 4);

    void SetVehicleParameter(int id, Vector4 value, bool isKnown)
    {
        if (!isKnown) Log.Limited($"Ignored the unknown vehicle parameter {id} for {this}");
        if (!isKnown || !Accepts(value.IsFinite(), "vehicle parameter")) return;
        lock (Scene.Gate)
        {
            if (Driven is not { } vehicle) return;
            vehicle.Set(id, value);
            Mark(Dirty.Vehicle);
        }
    }

    public override void VehicleFlags(int param, bool remove)
    {
        lock (Scene.Gate)
        {
            if (Driven is not { } vehicle) return;
            vehicle.SetFlags((uint)param, !remove);
            if (vehicle.FollowsCamera) Scene.WatchCamera(this);
            Mark(Dirty.Vehicle);
        }
    }

    /// <summary>Restores what the host saved with the object. As on ubODE, the motors wait for the script.</summary>
    public override void SetVehicle(object pvdata)
    {
        if (pvdata is not VehicleData saved) return;
        lock (Scene.Gate)
        {
            VehicleType = (int)saved.m_type;
            VehicleFlags(-1, remove: true);
            VehicleFlags((int)saved.m_flags, remove: false);
            VehicleRotationParam((int)Vehicle.REFERENCE_FRAME, saved.m_referenceFrame);
            foreach (var (id, value) in Vectors(saved)) VehicleVectorParam((int)id, value);
            foreach (var (id, value) in Floats(saved)) VehicleFloatParam((int)id, value);
            // The host keeps every timescale that it is given above zero, but leaves this one out of its sled.
            if (saved.m_verticalAttractionTimescale > 0)
                VehicleFloatParam((int)Vehicle.VERTICAL_ATTRACTION_TIMESCALE, saved.m_verticalAttractionTimescale);
            StopVehicle();
        }
    }

    static (Vehicle, Vector3)[] Vectors(in VehicleData saved) =>
    [
        (Vehicle.LINEAR_FRICTION_TIMESCALE, saved.m_linearFrictionTimescale),
        (Vehicle.ANGULAR_FRICTION_TIMESCALE, saved.m_angularFrictionTimescale),
        (Vehicle.LINEAR_MOTOR_DIRECTION, saved.m_linearMotorDirection),
        (Vehicle.ANGULAR_MOTOR_DIRECTION, saved.m_angularMotorDirection),
        (Vehicle.LINEAR_MOTOR_OFFSET, saved.m_linearMotorOffset),
    ];

    static (Vehicle, float)[] Floats(in VehicleData saved) =>
    [
        (Vehicle.HOVER_HEIGHT, saved.m_VhoverHeight),
        (Vehicle.HOVER_EFFICIENCY, saved.m_VhoverEfficiency),
        (Vehicle.HOVER_TIMESCALE, saved.m_VhoverTimescale),
        (Vehicle.BUOYANCY, saved.m_VehicleBuoyancy),
        (Vehicle.LINEAR_DEFLECTION_EFFICIENCY, saved.m_linearDeflectionEfficiency),
        (Vehicle.LINEAR_DEFLECTION_TIMESCALE, saved.m_linearDeflectionTimescale),
        (Vehicle.LINEAR_MOTOR_TIMESCALE, saved.m_linearMotorTimescale),
        (Vehicle.LINEAR_MOTOR_DECAY_TIMESCALE, saved.m_linearMotorDecayTimescale),
        (Vehicle.ANGULAR_DEFLECTION_EFFICIENCY, saved.m_angularDeflectionEfficiency),
        (Vehicle.ANGULAR_DEFLECTION_TIMESCALE, saved.m_angularDeflectionTimescale),
        (Vehicle.ANGULAR_MOTOR_TIMESCALE, saved.m_angularMotorTimescale),
        (Vehicle.ANGULAR_MOTOR_DECAY_TIMESCALE, saved.m_angularMotorDecayTimescale),
        (Vehicle.VERTICAL_ATTRACTION_EFFICIENCY, saved.m_verticalAttractionEfficiency),
        (Vehicle.BANKING_EFFICIENCY, saved.m_bankingEfficiency),
        (Vehicle.BANKING_MIX, saved.m_bankingMix),
        (Vehicle.BANKING_TIMESCALE, saved.m_bankingTimescale),
    ];

    /// <summary>Asks the host where the driver looks, so the gate must not be held.</summary>
    internal void ReadCamera()
    {
        bool follows = !IsRemoved && Driven?.FollowsCamera == true;
        Vector3? direction = follows && TryGetCameraData() is { MouseLook: true } camera && Sane.IsFinite(camera.CameraAtAxis)
            ? Sane.Shortened(camera.CameraAtAxis, 1) : null;
        lock (Scene.Gate)
        {
            if (Driven?.Look(direction) == true) Mark(Dirty.Vehicle);
            if (IsRemoved || Driven?.FollowsCamera != true) Scene.UnwatchCamera(this);
        }
    }

    private partial void FlushVehicle(bool isNewBody)
    {
        if (Driven is { } vehicle) vehicle.Send(this, isNewBody);
        else Check(heft_body_set_vehicle(Scene.World, body, null));
    }

    private partial void StopVehicle()
    {
        if (Driven is not { } vehicle) return;
        vehicle.StopMotors();
        Mark(Dirty.Vehicle);
    }
}
