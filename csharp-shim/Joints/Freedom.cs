using OpenMetaverse.StructuredData;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>One axis of a joint, in BulletSim's terms: equal limits lock it, and crossed ones free it.</summary>
struct Freedom()
{
    const float Largest = 1e6f;

    public float Low, High, Stiffness;
    /// <summary>From 1 for none to 0 for as much as stops a swing.</summary>
    public float Damping = 1;
    public float? Rest;
    public bool HasSpring;

    public static Freedom Free => new() { Low = 1, High = -1 };

    public readonly bool IsFree => Low > High;

    /// <summary>Whether no script has given it limits.</summary>
    public readonly bool IsUnset => Low == 0 && High == 0;

    /// <param name="inertia">The mass or moment that the spring moves.</param>
    /// <param name="slack">Where the spring is slack unless a script has said.</param>
    public readonly HeftJointAxis ToAxis(float inertia, float slack)
    {
        static float Held(float value) => Math.Clamp(value, -Largest, Largest);
        var axis = new HeftJointAxis
        {
            min = IsFree ? float.NegativeInfinity : Held(Low),
            max = IsFree ? float.PositiveInfinity : Held(High),
        };
        if (!HasSpring) return axis;
        (axis.stiffness, axis.rest) = (Math.Clamp(Stiffness, 0, Largest * Largest), Held(Rest ?? slack));
        axis.damping = (1 - Math.Clamp(Damping, 0, 1)) * 2 * MathF.Sqrt(axis.stiffness * inertia);
        return axis;
    }

    public static OSDArray Store(Freedom[] axes) => new([.. axes.Select(axis => axis.Store())]);

    public static Freedom[] Restore(OSDArray stored) =>
        [.. Enumerable.Range(0, 6)
            .Select(i => i < stored.Count && stored[i] is OSDMap map ? Restore(map) : new Freedom())];

    readonly OSDMap Store()
    {
        var map = new OSDMap
        {
            ["Low"] = Low,
            ["High"] = High,
            ["Spring"] = HasSpring,
            ["Stiffness"] = Stiffness,
            ["Damping"] = Damping,
        };
        if (Rest is float rest) map["Rest"] = rest;
        return map;
    }

    static Freedom Restore(OSDMap map) => new()
    {
        Low = Number(map["Low"]), High = Number(map["High"]), HasSpring = map["Spring"].AsBoolean(),
        Stiffness = Number(map["Stiffness"]), Damping = Number(map["Damping"]),
        Rest = map.ContainsKey("Rest") ? Number(map["Rest"]) : null,
    };

    /// <summary>Stored values come with objects, and so from anyone.</summary>
    public static float Number(OSD value) => (float)value.AsReal() is var number && float.IsFinite(number) ? number : 0;
}
