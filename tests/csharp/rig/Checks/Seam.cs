namespace Heft.Tests.Rig;

/// <summary>
/// Slippery boxes slide, or balls roll, at 10 m/s over a level floor with seams. A level floor can change neither
/// height nor speed. Engines may add drag, so speed is compared with a twin's on one seamless slab.
/// </summary>
sealed class Seam(Shape body,
    Seam.Floor floor) : Check($"seam-{(body == Shape.Box ? "box" : "ball")}-{floor}".ToLower())
{
    public enum Floor { Prims, Mesh, Terrain }
    const float Speed = 10, Seconds = 3;
    float Size => body == Shape.Box ? 0.5f : 1.25f; // a smaller ball would exceed ubODE's limit on spin

    protected override void Measure()
    {
        var region = new Region(Ground.Flat());
        Vector3 slab = new(40, 40, Ground.Base + 10), start =
            new(140, 40, floor == Floor.Terrain ? Ground.Base : slab.Z);
        region.AddFloor(slab + new Vector3(15, 0, 0), 50);
        if (floor != Floor.Terrain) Pave(region, start);

        Prim Place(Vector3 at) => region.Add(new Prim(body, Cube(Size), at + Up(Size / 2))
            { Physical = true, Restitution = 0, Friction = body == Shape.Box ? 0 : 0.6f });
        Prim twin = Place(slab);
        Prim[] runners = Enumerable.Range(0, 8)
            .Select(i => Place(start + new Vector3(Dice.Range(0, 2), 2 * i + Dice.Spread(0.5f), 0))).ToArray();
        Start(region);
        region.Run(0.3f);

        Vector3 velocity = new Vector3(Pick(Speed, 2), 0, 0) * Yaw(0.1f); // at a slant, to cross seams both ways
        Vector3 spin = body == Shape.Sphere ? Vector3.Cross(Vector3.UnitZ, velocity) / (Size / 2) : Vector3.Zero;
        foreach (Prim p in runners.Append(twin)) p.SetVelocity(velocity, spin);
        region.Step(2);

        var paths = runners.Append(twin).ToDictionary(p => p, _ => new List<Vector3>());
        for (int frame = 2; frame < Clock.Frames(Seconds); frame++)
        {
            region.Step();
            foreach (var (p, path) in paths) path.Add(p.Position);
        }
        float Bump(Prim p) => 1000 * paths[p].Worst(at => at.Z - paths[p].Min(low => low.Z));
        // Velocity as travelled, not as reported.
        Vector3 Final(Prim p) => (paths[p][^1] - paths[p][^3]) / (2 * Clock.Frame);

        AtMost("bump", runners.Worst(Bump), 1, "mm");
        AtMost("speed lost to seams", 100 * runners.Worst(p => Distance(Final(twin), Final(p))) / velocity.Length(), 1,
            "%");
        AtMost("off the floor", 1000 * runners.Worst(p => Abs(p.Position.Z - Size / 2 - start.Z)), 50, "mm");
        AtLeast("twin's speed", 100 * Final(twin).Length() / velocity.Length(), 50, "%");
        Note("twin's bump", Bump(twin), "mm");
    }

    // A meshed tile is a hollow box on its side. The easy floor is one tile, with the runners clear of its diagonals.
    void Pave(Region region, Vector3 start)
    {
        void Tile(float x, float y, float side)
        {
            Vector3 at = start + new Vector3(x, y, -0.5f);
            if (floor == Floor.Prims) region.AddStatic(Shape.Box, new Vector3(side, side, 1), at);
            else region.AddStatic(Shape.HollowBox, new Vector3(side, 1, side), at, Roll(PI / 2));
        }

        if (Options.Easy) Tile(-12, 8, 48);
        else
            for (int x = -2; x <= 38; x += 2)
                for (int y = -2; y <= 22; y += 2) Tile(x, y, 2);
    }
}
