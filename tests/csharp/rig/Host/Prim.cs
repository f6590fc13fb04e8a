using OpenSim.Framework;

namespace Heft.Tests.Rig;

/// <summary>One part of an object. It makes the calls that the host makes for a part, in the same order.</summary>
sealed class Prim(Shape shape, Vector3 size, Vector3 position, Quaternion? rotation = null)
{
    public Shape Shape => shape;
    public Vector3 Size { get; private set; } = size;
    public bool Physical;
    public float Density = 1000, Friction = 0.6f, Restitution = 0.5f, Buoyancy; // wood, the default

    // What viewers would see: it changes only when the engine asks for a terse update.
    public Vector3 Position = position, Velocity, Spin;
    public Quaternion Rotation = rotation ?? Quaternion.Identity;

    public uint Id { get; private set; }
    public PhysicsActor Actor { get; private set; } = null!;
    /// <summary>Set this to collect the ids named in collision events. The terrain is 0.</summary>
    public HashSet<uint>? Touched;
    public int CollisionEvents { get; private set; }

    readonly List<Prim> children = [];
    Region region = null!;
    PrimitiveBaseShape parameters = null!;
    bool scheduled;

    public void Rez(Region into, Prim[] parts)
    {
        Create(into, null, building: parts.Length > 0);
        foreach (Prim part in parts)
        {
            part.Physical = Physical;
            part.Create(into, this, building: true);
        }
        children.AddRange(parts);
        if (parts.Length > 0) Actor.Building = false;
    }

    void Create(Region into, Prim? root, bool building)
    {
        (region, Id, parameters) = (into, into.NewId(), shape.Describe(Size));
        Actor = region.Physics.AddPrimShape($"Object/{Id}", parameters, Position, Size, Rotation, Physical, false,
            (byte)PhysShapeType.prim, Id);
        Actor.SOPName = "Object";
        Actor.SetMaterial((int)OpenMetaverse.Material.Wood);
        Actor.Density = Density;
        Actor.GravModifier = 1;
        Actor.Friction = Friction;
        Actor.Restitution = Restitution;
        Actor.Buoyancy = Buoyancy;
        if (root == null) Actor.LockAngularMotion(0);
        if (Physical)
        {
            Actor.OnRequestTerseUpdate += OnTerseUpdate;
            Actor.OnOutOfBounds += OnOutOfBounds;
            if (root != null) Actor.link(root.Actor);
            else
            {
                SetVelocity(Velocity, Spin);
                Actor.Force = Vector3.Zero;
                Actor.Torque = Vector3.Zero;
            }
        }
        if (!building) Actor.Building = false;

        // Collision sounds are on by default, so every physical part listens.
        if (!Physical) Actor.UnSubscribeEvents();
        else
        {
            Actor.OnCollisionUpdate += OnCollision;
            Actor.SubscribeEvents(50);
        }
    }

    /// <summary>Joins a single prim, as physical as this one, to this object.</summary>
    public void Link(Prim part)
    {
        Vector3 at = part.Actor.Position;
        Quaternion turned = part.Actor.Orientation;
        Actor.Building = true;
        part.Actor.Building = true;
        if (Physical) part.Actor.link(Actor);
        children.Add(part);
        part.Actor.Position = at;
        part.Actor.Orientation = turned;
        Actor.Building = false;
    }

    public void Delete()
    {
        Actor.OnCollisionUpdate -= OnCollision;
        Actor.OnRequestTerseUpdate -= OnTerseUpdate;
        Actor.OnOutOfBounds -= OnOutOfBounds;
        region.Physics.RemovePrim(Actor);
        Actor = null!;
        foreach (Prim part in children) part.Delete();
    }

    /// <summary>For single prims.</summary>
    public void Move(Vector3 to) => Actor.Position = Position = to;

    public void Resize(Vector3 to) => Actor.Size = parameters.Scale = Size = to;

    public void SetVelocity(Vector3 velocity, Vector3 spin)
    {
        Actor.Velocity = velocity;
        Actor.RotationalVelocity = spin;
    }

    /// <summary>llApplyImpulse(change * llGetMass()).</summary>
    public void Kick(Vector3 change)
    {
        float mass = Actor.Mass;
        foreach (Prim part in children) mass += part.Actor.Mass;
        Actor.AddForce(change * mass, false);
    }

    /// <summary>What the host reads to send a scheduled update.</summary>
    public void ReadBack()
    {
        scheduled = false;
        if (Actor == null) return;
        (Position, Rotation, Velocity, Spin) =
            (Actor.Position, Actor.Orientation, Actor.Velocity, Actor.RotationalVelocity);
        _ = Actor.Acceleration;
        if (region.Ground.Contains(Position) || !Finite(Position)) return;

        // There is no neighbour, so the crossing fails.
        float Inside(float v) => Math.Clamp(v, 0.5f, region.Ground.Size - 0.5f);
        Actor.CrossingStart();
        Move(new Vector3(Inside(Position.X), Inside(Position.Y), Position.Z));
        SetVelocity(Vector3.Zero, Vector3.Zero);
        Actor.CrossingFailure();
    }

    void OnTerseUpdate()
    {
        _ = Actor?.Position;
        if (scheduled) return;
        scheduled = true;
        region.ScheduleUpdate(this);
    }

    void OnOutOfBounds(Vector3 at) => Actor.IsPhysical = Physical = false;

    void OnCollision(EventArgs e)
    {
        var contacts = ((CollisionEventUpdate)e).m_objCollisionList;
        if (contacts.Count > 0) CollisionEvents++;
        foreach (uint other in contacts.Keys) Touched?.Add(other);
    }
}
