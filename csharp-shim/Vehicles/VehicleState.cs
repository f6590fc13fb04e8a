namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>A vehicle's type and what its script has set since, kept so that any new body can be given all of it.</summary>
sealed unsafe class VehicleState(Vehicle type)
{
    const int FirstId = (int)Vehicle.LINEAR_FRICTION_TIMESCALE, LastId = (int)Vehicle.REFERENCE_FRAME;

    readonly Vector4[] values = new Vector4[LastId + 1 - FirstId];
    /// <summary>A bit for each parameter that has a value, and for each that the library has not had.</summary>
    uint given, unsent;
    /// <summary>The flags that were switched on and off since the type was set.</summary>
    uint flagsOn, flagsOff;
    bool isNew = true, hasNewFlags, hasNewCamera;
    Vector3? camera;

    public Vehicle Type { get; } = type;
    public bool FollowsCamera => (flagsOn & (HEFT_VEHICLE_FLAG_MOUSELOOK_STEER | HEFT_VEHICLE_FLAG_MOUSELOOK_BANK)) != 0;

    public bool HasFlag(uint flag) => ((Preset(HEFT_VEHICLE_MODEL_UBODE).flags & ~flagsOff | flagsOn) & flag) != 0;

    /// <summary>How many floats a parameter has, or zero if there is no such parameter.</summary>
    public static int Width(int id) => (Vehicle)id switch
    {
        >= Vehicle.LINEAR_FRICTION_TIMESCALE and <= Vehicle.LINEAR_MOTOR_OFFSET => 3,
        >= Vehicle.HOVER_HEIGHT and <= Vehicle.BANKING_TIMESCALE => 1,
        Vehicle.REFERENCE_FRAME => 4,
        _ => 0,
    };

    public void Set(int id, Vector4 value)
    {
        values[id - FirstId] = value;
        given |= 1u << id - FirstId;
        unsent |= 1u << id - FirstId;
    }

    public void SetFlags(uint flags, bool on)
    {
        (flagsOn, flagsOff) = on ? (flagsOn | flags, flagsOff & ~flags) : (flagsOn & ~flags, flagsOff | flags);
        hasNewFlags = true;
    }

    /// <returns>Whether that is a change.</returns>
    public bool Look(Vector3? direction)
    {
        hasNewCamera |= direction != camera;
        camera = direction;
        return hasNewCamera;
    }

    /// <summary>Keeps every value, but leaves both motors off until the script sets them again.</summary>
    public void StopMotors() => (isNew, unsent) = (true, 0);

    public void Send(PrimActor prim, bool isNewBody)
    {
        (HeftWorld world, HeftBody body) = (prim.Scene.World, prim.Body);
        isNew |= isNewBody;
        if (isNew)
        {
            bool isUbOde = prim.Scene.Settings.VehicleModel.Value == "ubODE";
            HeftVehicleDef def = Preset(isUbOde ? HEFT_VEHICLE_MODEL_UBODE : HEFT_VEHICLE_MODEL_SECOND_LIFE);
            prim.Check(heft_body_set_vehicle(world, body, &def));
            SendValues(prim, given & ~unsent);
            prim.Check(heft_vehicle_stop_motors(world, body));
        }
        SendValues(prim, unsent);
        if (isNew || hasNewFlags)
        {
            prim.Check(heft_vehicle_set_flags(world, body, flagsOff, 0));
            prim.Check(heft_vehicle_set_flags(world, body, flagsOn, 1));
        }
        HeftVec3 direction = camera.GetValueOrDefault();
        if (isNew || hasNewCamera) prim.Check(heft_vehicle_set_camera(world, body, camera == null ? null : &direction));
        (unsent, isNew, hasNewFlags, hasNewCamera) = (0, false, false, false);
    }

    void SendValues(PrimActor prim, uint which)
    {
        for (; which != 0; which &= which - 1)
        {
            int id = FirstId + System.Numerics.BitOperations.TrailingZeroCount(which);
            Vector4 value = values[id - FirstId];
            prim.Check(heft_vehicle_set(prim.Scene.World, prim.Body, (uint)id, &value.X, (nuint)Width(id)));
        }
    }

    HeftVehicleDef Preset(uint model)
    {
        HeftVehicleDef def = default;
        heft_vehicle_def_init(&def, (nuint)sizeof(HeftVehicleDef), (uint)Type, model);
        return def;
    }
}
