using OpenMetaverse.StructuredData;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// A prim's wheels, floating and conveyor, as the values that scripts gave. They are kept in its attributes.
/// </summary>
sealed record Fittings
{
    const string StoreName = "Fittings";
    const int WheelStride = 6, MostWheels = 32;
    const float MostTorque = 1e9f;

    /// <summary>The springs' frequency, the tyres' friction, and then six values for each wheel.</summary>
    public object[] Wheels { get; init; } = [];

    /// <summary>The throttle, the brake and the steering.</summary>
    public Vector3 Controls { get; init; }

    /// <summary>Null unless it floats.</summary>
    public float? Drag { get; init; }

    public Vector3 Belt { get; init; }

    /// <summary>So that it stays parked, and does not drive off by itself when it is rezzed.</summary>
    public Fittings Parked => this with { Controls = Controls * Vector3.UnitY };

    /// <exception cref="FormatException">If a value is out of range.</exception>
    public Fittings Checked()
    {
        new ScriptList([Drag ?? 0]).Number("a drag", 0, 100);
        new ScriptList([Belt]).Vector("a velocity", 100);
        if (!Sane.IsFinite(Controls)) throw new FormatException("the controls should be finite");
        ReadWheels(default);
        return this with { Controls = Vector3.Clamp(Controls, new Vector3(-1, 0, -1), Vector3.One) };
    }

    public HeftWheel[] ReadWheels(HeftWheel wheel)
    {
        if (Wheels.Length == 0) return [];
        var (springs, list) = (new ScriptList(Wheels), new ScriptList(Wheels, 2));
        (wheel.frequency, wheel.friction) =
            (springs.Number("a frequency", 0.1f, 30), springs.Number("a friction", 0, 255));
        if (Wheels.Length - 2 > MostWheels * WheelStride)
            throw new FormatException($"there are over {MostWheels} wheels");
        List<HeftWheel> wheels = [];
        while (list.HasMore)
        {
            wheel.position = list.Vector("a position", 256);
            (wheel.radius, wheel.travel) = (list.Number("a radius", 0.01f, 32), list.Number("a travel", 0.01f, 32));
            wheel.steering = list.Number("a steering angle", -1.5f, 1.5f);
            wheel.drive_torque = list.Number("a drive torque", 0, MostTorque);
            wheel.brake_torque = list.Number("a brake torque", 0, MostTorque);
            wheels.Add(wheel);
        }
        return [.. wheels];
    }

    public void Write(SceneObjectPart part)
    {
        var map = new OSDMap
        {
            [nameof(Wheels)] = Attributes.Store(Wheels), [nameof(Controls)] = Controls, [nameof(Belt)] = Belt,
        };
        if (Drag is { } drag) map[nameof(Drag)] = drag;
        Attributes.Write(part, StoreName, map);
    }

    public static Fittings? Read(SceneObjectPart part)
    {
        if (Attributes.Read(part, StoreName) is not { } map) return null;
        try
        {
            return new Fittings
            {
                Wheels = Attributes.Restore(map[nameof(Wheels)]),
                Controls = map[nameof(Controls)].AsVector3(),
                Drag = map.TryGetValue(nameof(Drag), out OSD drag) ? (float)drag.AsReal() : null,
                Belt = map[nameof(Belt)].AsVector3(),
            }.Checked();
        }
        catch (FormatException problem)
        {
            Log.Limited($"Ignored the stored fittings of \"{part.Name}\": {problem.Message}");
            return null;
        }
    }
}
