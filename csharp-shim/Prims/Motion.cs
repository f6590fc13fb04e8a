using OpenSim.Framework;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>All that only a physical prim needs, kept apart so that static ones stay small.</summary>
sealed class Motion
{
    public Vector3 Velocity, Spin, Acceleration;

    /// <summary>Those that the library has not had yet.</summary>
    public Vector3 Impulse, AngularImpulse;

    public Vector3 Force, Torque;

    /// <summary>The body's own axes about which it may not turn, as the library's bits.</summary>
    public uint LockedAxes;

    public PhysicsInertiaData? Inertia;
    public Targets? Targets;
    public VehicleState? Vehicle;

    /// <summary>Whether it is frozen beyond the region's bounds, and whether the host is handing it on.</summary>
    public bool IsOutside, IsCrossing;

    /// <summary>For a child: its root, its place in the root's list, and its pose in the root's frame.</summary>
    public PrimActor? Root;
    public int Index;
    public Vector3 Offset;
    public Quaternion Turn;

    /// <summary>The same for its shape, which stays put while a vehicle's script animates the prim.</summary>
    public Vector3 ShapeOffset;
    public Quaternion ShapeTurn;

    public List<PrimActor>? Children;

    /// <summary>What the extended-physics script calls have set up.</summary>
    public Joints? Joints;
    public Fittings? Fittings;

    /// <summary>What stands in for its body while it is a pathfinding character, and the user data that that has.</summary>
    public HeftCharacter Character;
    public HeftBody CharacterBody;
    public ulong CharacterData;

    public void Halt() => Velocity = Spin = Acceleration = Impulse = AngularImpulse = Vector3.Zero;
}

/// <summary>What scripts have told the library's controllers to aim at.</summary>
sealed class Targets
{
    public bool Moves, Hovers, Turns, Floats;
    public Vector3 Position;
    public Quaternion Rotation = Quaternion.Identity;
    public float Height;
    public PIDHoverType HoverType;
    public float MoveSeconds, HoverSeconds, TurnSeconds;
}
