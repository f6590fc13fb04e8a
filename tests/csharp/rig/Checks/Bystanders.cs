namespace Heft.Tests.Rig;

/// <summary>A resting box, a standing avatar and a box dropped at the end, in a corner far from any mischief.</summary>
sealed class Bystanders
{
    readonly Region region;
    readonly Vector3 floor = new(24, 24, 60);
    readonly Prim box;
    readonly Avatar avatar;
    Vector3 boxHome, avatarHome;

    public Bystanders(Region region)
    {
        this.region = region;
        region.AddFloor(floor, 10);
        box = region.AddPhysical(Shape.Box, Cube(1), floor + Up(0.52f));
        avatar = region.AddAvatar(floor + new Vector3(3, 0, 0));
    }

    public void Settle()
    {
        region.Run(1.5f);
        (boxHome, avatarHome) = (box.Position, avatar.Position);
    }

    public float MovedMm => 1000 * Max(Distance(box.Position, boxHome), Distance(avatar.Position, avatarHome));

    /// <summary>How far from its due height a new box lands: large if the world has stopped working.</summary>
    public float LandingErrorMm()
    {
        Prim dropped = region.AddPhysical(Shape.Box, Cube(1), floor + new Vector3(-3, 0, 1));
        region.Run(2);
        return 1000 * Abs(dropped.Position.Z - floor.Z - 0.5f);
    }
}
