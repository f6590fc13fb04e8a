namespace OpenSim.Region.PhysicsModule.Heft;

// Sprung wheels, floating and conveyors.
unsafe partial class PrimActor
{
    internal Fittings? Fittings => motion?.Fittings;

    internal void Fit(Fittings fittings)
    {
        lock (Scene.Gate)
        {
            if (fittings.Belt.NotEqual(Fittings?.Belt ?? Vector3.Zero)) Mark(Dirty.Properties);
            Motion.Fittings = fittings;
            Mark(Dirty.Fittings);
        }
    }

    /// <summary>The throttle and the steering are stored only while it crosses a border.</summary>
    void StoreFittings(bool isCrossing)
    {
        if (HostPart is { } part && Fittings is { } fittings) (isCrossing ? fittings : fittings.Parked).Write(part);
    }

    void FlushFittings(Fittings fittings)
    {
        HeftWheel[] wheels = fittings.ReadWheels(Defaults.Wheel);
        fixed (HeftWheel* first = wheels) Check(heft_body_set_wheels(Scene.World, body, first, (nuint)wheels.Length));
        Vector3 controls = fittings.Controls;
        Check(heft_body_control_wheels(Scene.World, body, controls.X, controls.Y, controls.Z));
        Check(heft_body_set_floating(Scene.World, body, fittings.Drag == null ? 0 : 1u, fittings.Drag ?? 0));
    }
}
