using OpenMetaverse.StructuredData;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>The numbers of BulletSim's <c>PHYS_LINK_TYPE_</c> constants.</summary>
enum LinkType { Hinge = 4, SixAxis = 6, Slider = 7, Spring = 9, Fixed = 1234 }

/// <summary>How a child of a flexible linkset hangs on its root.</summary>
sealed class Link
{
    public LinkType Type = LinkType.Fixed;

    /// <summary>
    /// The child's pose in the root's frame when the type was set, from which missing frames are made.
    /// </summary>
    public Vector3 RestOffset;
    public Quaternion RestTurn = Quaternion.Identity;

    /// <summary>The joint's frame within the root (A) and the child (B), as far as a script gave them.</summary>
    public Vector3? PlaceInRoot, PlaceInChild;
    public Quaternion? TurnInRoot, TurnInChild;

    /// <summary>Along X, Y and Z, then about them.</summary>
    public Freedom[] Axes = [new(), new(), new(), new(), new(), new()];

    /// <summary>The motor along X.</summary>
    public bool HasMotor;
    public float MotorSpeed = 5, MotorForce = 0.1f;

    public HeftJointDef Describe(float mass, Vector3 size)
    {
        Quaternion back = Quaternion.Conjugate(RestTurn);
        // BulletSim's springs join the two origins. Its other links pivot halfway, and leave the child where it is.
        bool isSpring = Type == LinkType.Spring;
        Vector3 placeA = PlaceInRoot
            ?? (isSpring ? Vector3.Zero : RestOffset + PlaceInChild * RestTurn ?? RestOffset / 2);
        Vector3 placeB = PlaceInChild ?? (isSpring ? Vector3.Zero : (placeA - RestOffset) * back);
        Quaternion turnA = TurnInRoot
            ?? (isSpring ? Quaternion.Identity : RestTurn * TurnInChild ?? Quaternion.Identity);
        Quaternion turnB = TurnInChild ?? (isSpring ? Quaternion.Identity : back * turnA);

        HeftJointDef def = Defaults.Joint;
        (def.type, def.frame_a, def.frame_b) =
            (HEFT_JOINT_SIX_AXIS, HeftPose.Of(placeA, turnA), HeftPose.Of(placeB, turnB));
        Vector3 slack = (RestOffset + placeB * RestTurn - placeA) * Quaternion.Conjugate(turnA);
        float moment = mass * (size.LengthSquared() / 18 + placeB.LengthSquared());
        def.linear = new()
        {
            x = Axis(0).ToAxis(mass, slack.X),
            y = Axis(1).ToAxis(mass, slack.Y),
            z = Axis(2).ToAxis(mass, slack.Z),
        };
        def.angular = new()
        {
            x = Axis(3).ToAxis(moment, 0),
            y = Axis(4).ToAxis(moment, 0),
            z = Axis(5).ToAxis(moment, 0),
        };
        if (HasMotor) (def.linear.x.motor_speed, def.linear.x.motor_force) =
            (Math.Clamp(MotorSpeed, -1000, 1000), MathF.Max(MotorForce, 0));
        return def;
    }

    /// <summary>
    /// As in Bullet, a hinge turns about Z and a slider runs along X. Both are free until given limits.
    /// </summary>
    Freedom Axis(int index)
    {
        int only = Type switch { LinkType.Hinge => 5, LinkType.Slider => 0, _ => -1 };
        if (only < 0) return Axes[index];
        return index != only ? new() : Axes[index].IsUnset ? Axes[index] with { Low = 1, High = -1 } : Axes[index];
    }

    public OSDMap Store()
    {
        var map = new OSDMap
        {
            ["Type"] = (int)Type, ["RestOffset"] = RestOffset, ["RestTurn"] = RestTurn, ["Axes"] = Freedom.Store(Axes),
            ["Motor"] = HasMotor, ["MotorSpeed"] = MotorSpeed, ["MotorForce"] = MotorForce,
        };
        if (PlaceInRoot is { } placeA) map[nameof(PlaceInRoot)] = placeA;
        if (PlaceInChild is { } placeB) map[nameof(PlaceInChild)] = placeB;
        if (TurnInRoot is { } turnA) map[nameof(TurnInRoot)] = turnA;
        if (TurnInChild is { } turnB) map[nameof(TurnInChild)] = turnB;
        return map;
    }

    public static Link Restore(OSDMap map)
    {
        Vector3? Place(string key) =>
            map.TryGetValue(key, out OSD value) && Sane.IsFinite(value.AsVector3()) ? value.AsVector3() : null;
        Quaternion? Turn(string key) => map.TryGetValue(key, out OSD value) ? Sane.Unit(value.AsQuaternion()) : null;
        var type = (LinkType)map["Type"].AsInteger();
        return new()
        {
            Type = Enum.IsDefined(type) ? type : LinkType.Fixed,
            RestOffset = Place("RestOffset") ?? Vector3.Zero, RestTurn = Turn("RestTurn") ?? Quaternion.Identity,
            PlaceInRoot = Place(nameof(PlaceInRoot)), PlaceInChild = Place(nameof(PlaceInChild)),
            TurnInRoot = Turn(nameof(TurnInRoot)), TurnInChild = Turn(nameof(TurnInChild)),
            Axes = Freedom.Restore(map["Axes"] as OSDArray ?? []),
            HasMotor = map["Motor"].AsBoolean(), MotorSpeed = Freedom.Number(map["MotorSpeed"]),
            MotorForce = Freedom.Number(map["MotorForce"]),
        };
    }
}
