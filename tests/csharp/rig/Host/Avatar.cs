namespace Heft.Tests.Rig;

/// <summary>An avatar of the default size. The host polls it every frame.</summary>
sealed class Avatar
{
    /// <summary>The speed that the host asks for. Engines may slow it: users know ubODE's 3.15 m/s.</summary>
    const float AskedSpeed = 4.096f;
    public const float UsualSpeed = AskedSpeed / 1.3f;
    static readonly Vector3 BoxSize = new(0.45f, 0.6f, 2.1f);

    public PhysicsActor Actor { get; }
    public Vector3 Position { get; private set; }
    public Vector3 Velocity { get; private set; }
    public bool Supported { get; private set; }
    public Vector3 Feet => Position - Up(BoxSize.Z / 2);
    readonly Region region;

    public Avatar(Region region, Vector3 feet)
    {
        this.region = region;
        Position = feet + Up(BoxSize.Z / 2);
        uint id = region.NewId();
        Actor = region.Physics.AddAvatar(id, $"Walker.{id}", Position, BoxSize, 0f, false);
        Actor.Orientation = Quaternion.Identity;
        Actor.OnCollisionUpdate += OnCollision;
        Actor.SubscribeEvents(100);
        Actor.LocalID = id;
        Actor.SetAlwaysRun = false;
    }

    public void WalkToward(Vector3 target)
    {
        float heading = Atan2(target.Y - Position.Y, target.X - Position.X);
        Actor.Orientation = Yaw(heading);
        Actor.TargetVelocity = new Vector3(Cos(heading), Sin(heading), 0) * AskedSpeed;
    }

    public void Poll() =>
        (Position, Velocity, Supported) = (Actor.Position, Actor.Velocity, Actor.IsColliding && !Actor.Flying);

    public void Leave()
    {
        Actor.OnCollisionUpdate -= OnCollision;
        Actor.UnSubscribeEvents();
        region.Physics.RemoveAvatar(Actor);
    }

    // The host goes through the contacts in search of the floor.
    static void OnCollision(EventArgs e)
    {
        foreach (ContactPoint contact in ((CollisionEventUpdate)e).m_objCollisionList.Values) _ = contact.CharacterFeet;
    }
}
