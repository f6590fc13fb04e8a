namespace Heft.Tests.Rig;

/// <summary>
/// Avatars walk round town blocks, both ways: over a ramp, a deck and stairs, then through a house. One in ten is shut
/// in a yard with the others and keeps trying to walk out.
/// </summary>
sealed class Crowd() : SpeedScene("crowd", 11, 440)
{
    const float DeckHeight = 2, YardWidth = 6;
    const int Steps = 10, PerBlock = 6;

    sealed class Walker(Avatar avatar, Vector3[] route, int next)
    {
        public readonly Avatar Avatar = avatar;
        public readonly Vector3[] Route = route;
        public int Next = next;
        public float Covered;
    }

    readonly List<Walker> walkers = [];
    readonly List<Avatar> captives = [];
    Vector3 yard;
    float offFloor, outOfYard, closest = float.MaxValue;
    int looks, supported;

    int CaptiveCount => Math.Clamp(Scaled(10), 2, 16);
    int Blocks => (Scaled(90) + PerBlock - 1) / PerBlock;

    protected override Ground MakeGround() => Ground.Flat(40 * Ceiling(Sqrt(Blocks + 1)));

    protected override void Build()
    {
        for (int b = 0; b < Blocks; b++)
        {
            Vector3 origin = Ground.Middle + GridPlace(b, Blocks + 1, 40);
            Quaternion facing = Yaw(Dice.Range(0, Tau));
            BuildBlock(origin, facing);
            for (int i = 0; i < PerBlock && walkers.Count < Scaled(90); i++)
            {
                Vector3[] route = Route(outer: i % 2 == 0).Select(p => origin + p * facing).ToArray();
                int start = i / 2 * 3;
                walkers.Add(new Walker(Region.AddAvatar(route[start]), route, start + 1));
            }
        }

        yard = Ground.Middle + GridPlace(Blocks, Blocks + 1, 40);
        Region.AddWalls(yard, YardWidth, 4, 0.3f);
        Region.AddFloor(yard + Up(5), YardWidth + 1); // a roof, since BulletSim's avatars climb walls
        for (int i = 0; i < CaptiveCount; i++) captives.Add(Region.AddAvatar(yard + GridPlace(i, CaptiveCount, 1.2f)));
    }

    void BuildBlock(Vector3 origin, Quaternion facing)
    {
        void Box(Vector3 size, Vector3 at, float pitch = 0) =>
            Region.AddStatic(Shape.Box, size, origin + at * facing, facing * Pitch(pitch));

        // South side, from west to east: a ramp from x = -8 to -2, a deck to 4, stairs to 8.
        float slope = Atan2(DeckHeight, 6);
        Box(new(6 / Cos(slope), 4, 0.2f), new Vector3(-5, -6, DeckHeight / 2) - Up(0.1f) * Pitch(-slope), -slope);
        Box(new(6, 4, 0.3f), new(1, -6, DeckHeight - 0.15f));
        for (int s = 1; s < Steps; s++)
        {
            float top = DeckHeight * (Steps - s) / Steps;
            Box(new(0.4f, 4, top), new(3.8f + 0.4f * s, -6, top / 2));
        }

        // North side: a house with a floor, a roof, and two 1.2 m doors at each end.
        Box(new(10, 8, 0.2f), new(0, 6, 0));
        Box(new(10, 8, 0.2f), new(0, 6, 3.1f));
        foreach (int side in new[] { -1, 1 })
        {
            Box(new(10, 0.2f, 3), new(0, 6 + 3.9f * side, 1.5f));
            Box(new(0.2f, 0.8f, 3), new(5 * side, 6, 1.5f));
            Box(new(0.2f, 2.4f, 3), new(5 * side, 8.8f, 1.5f));
            Box(new(0.2f, 2.4f, 3), new(5 * side, 3.2f, 1.5f));
            for (int i = 0; i < 20; i++) // furniture along the walls
                Region.AddStatic(i % 3 == 0 ? Shape.Cylinder : Shape.Box, Dice.Vector(0.3f, 0.8f),
                    origin + new Vector3(Dice.Spread(4), 6 + side * Dice.Range(2.2f, 3.3f), 0.4f) * facing,
                        Yaw(Dice.Range(0, Tau)));
        }
    }

    // Two lanes that run opposite ways. Z is the height of the floor.
    static IEnumerable<Vector3> Route(bool outer)
    {
        float x = outer ? 12 : 10, y = outer ? 7 : 5;
        Vector3[] loop =
        [
            new(-x, -y, 0), new(-5, -y, DeckHeight / 2), new(1, -y, DeckHeight), new(x, -y, 0), new(x, 0, 0),
            new(x, y, 0), new(0, y, 0.1f), new(-x, y, 0), new(-x, 0, 0),
        ];
        return outer ? loop : loop.Reverse();
    }

    protected override void Drive(int frame)
    {
        foreach (Walker w in walkers) w.Avatar.WalkToward(w.Route[w.Next]);
        if (frame % 22 == 0) captives.ForEach(c => c.WalkToward(yard + Vector3.UnitX * Yaw(Dice.Range(0, Tau)) * 50));
    }

    protected override void Observe(int frame)
    {
        foreach (Walker w in walkers)
        {
            looks++;
            if (w.Avatar.Supported) supported++;
            Vector3 miss = w.Avatar.Feet - w.Route[w.Next];
            if (Level(miss).Length() > 0.4f) continue;
            offFloor = Max(offFloor, Abs(miss.Z));
            w.Covered += Distance(w.Route[w.Next], w.Route[(w.Next + w.Route.Length - 1) % w.Route.Length]);
            w.Next = (w.Next + 1) % w.Route.Length;
        }
        outOfYard = Max(outOfYard,
            captives.Worst(c => Max(Abs(c.Position.X - yard.X), Abs(c.Position.Y - yard.Y)) - YardWidth / 2));
        foreach (Avatar a in captives)
            foreach (Avatar b in captives)
                if (a != b) closest = Min(closest, Distance(a.Position, b.Position));
    }

    protected override void Judge()
    {
        float usual = Avatar.UsualSpeed * Frames * Clock.Frame;
        AtLeast("mean pace", 100 * walkers.Average(w => w.Covered) / usual, 80, "%");
        AtLeast("slowest pace", 100 * walkers.Min(w => w.Covered) / usual, 50, "%");
        AtMost("feet off the floor", offFloor, 0.4, "m");
        AtLeast("supported", 100.0 * supported / looks, 80, "%");
        AtMost("out of the yard", outOfYard, 0, "m");
        AtLeast("closest pair", closest, 0.2, "m");
    }
}
