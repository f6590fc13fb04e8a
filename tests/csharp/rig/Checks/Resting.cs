namespace Heft.Tests.Rig;

/// <summary>Bodies placed where rigid bodies would rest must stay there, and lie still.</summary>
abstract class Resting(string name) : Check(name)
{
    readonly List<(Prim Body, Vector3 Home)> bodies = [];

    /// <summary>
    /// Adds a body that belongs with its underside at the given point, lifted so that it must drop into place.
    /// </summary>
    protected Prim Place(Region region, Shape shape, Vector3 size, Vector3 foot, float lift, float density = 1000)
    {
        Vector3 home = foot + Up(size.Z / 2);
        bodies.Add((region.Add(new Prim(shape, size, home + Up(lift))
            { Physical = true, Restitution = 0, Density = density }), home));
        return bodies[^1].Body;
    }

    /// <summary>Lets them settle, then watches. Limits are in millimetres.</summary>
    protected void Watch(Region region, float seconds, float heightLimit, float slideLimit, float jitterLimit)
    {
        Start(region);
        region.Run(seconds);
        Vector3[] settled = bodies.Select(b => b.Body.Position).ToArray();
        float jitter = 0;
        for (int frame = 0; frame < Clock.Frames(3); frame++)
        {
            region.Step();
            jitter = Max(jitter, bodies.Zip(settled).Worst(p => Distance(p.First.Body.Position, p.Second)));
        }
        AtMost("height error", 1000 * bodies.Worst(b => Abs(b.Body.Position.Z - b.Home.Z)), heightLimit, "mm");
        AtMost("slide", 1000 * bodies.Worst(b => Level(b.Body.Position - b.Home).Length()), slideLimit, "mm");
        AtMost("jitter", 1000 * jitter, jitterLimit, "mm");

        // Bodies that were never simulated would pass all that, so each must also fly when thrown.
        float[] before = bodies.Select(b => b.Body.Position.Z).ToArray();
        for (int frame = 0; frame < 4; frame++)
        {
            bodies.ForEach(b => b.Body.SetVelocity(Up(4), Vector3.Zero));
            region.Step();
        }
        AtMost("stuck", bodies.Zip(before).Count(p => !(p.First.Body.Position.Z > p.Second + 0.3f)), 0);
    }
}

/// <summary>Twenty 1 m boxes, one on another.</summary>
sealed class TallStack() : Resting("stack-tall")
{
    protected override void Measure()
    {
        var region = new Region(Ground.Flat());
        Vector3 foot = region.Ground.Middle + Up(5);
        region.AddFloor(foot, 60);
        for (int i = 0; i < Pick(20, 3); i++)
            Place(region, Shape.Box, Cube(1), foot + new Vector3(Dice.Spread(0.01f), Dice.Spread(0.01f), i),
                0.001f * (i + 1));
        Watch(region, 20, heightLimit: 100, slideLimit: 100, jitterLimit: 5);
    }
}

/// <summary>A box under one of a hundred times its mass.</summary>
sealed class HeavyStack() : Resting("stack-heavy")
{
    protected override void Measure()
    {
        var region = new Region(Ground.Flat());
        Vector3 foot = region.Ground.Middle + Up(5);
        float ratio = Pick(100, 2);
        region.AddFloor(foot, 60);
        Prim light = Place(region, Shape.Box, Cube(1), foot, 0.005f, density: 200);
        Prim heavy = Place(region, Shape.Box, Cube(1), foot + new Vector3(Dice.Spread(0.1f), Dice.Spread(0.1f), 1),
            0.01f, 200 * ratio);
        foreach (Prim p in new[] { light, heavy }) p.Resize(p.Size); // BulletSim applies a density only on a resize
        Watch(region, 10, heightLimit: 20, slideLimit: 20, jitterLimit: 1);
        AtLeast("mass ratio", heavy.Actor.Mass / light.Actor.Mass, 0.95 * ratio);
    }
}

/// <summary>
/// Small stacks and a ball, high up or in the far corner of a large region, where a float's steps are 0.25 mm.
/// </summary>
sealed class Far(string name, int regionSize, float height) : Resting(name)
{
    protected override void Measure()
    {
        var region = new Region(Ground.Flat(Pick(regionSize, 256)));
        float corner = Pick(regionSize - 20, 20);
        Vector3 foot = new(corner, corner, Pick(height, 30));
        region.AddFloor(foot, 16);
        for (int i = 0; i < 9; i++)
        {
            Vector3 at = foot + GridPlace(i, 9, 3) + Level(Dice.Vector(-0.5f, 0.5f));
            Place(region, i == 0 ? Shape.Sphere : Shape.Box, Cube(0.5f), at, 0.02f);
            if (i > 4) Place(region, Shape.Box, Cube(0.4f), at + Up(0.5f), 0.04f);
        }
        Watch(region, 5, heightLimit: 10, slideLimit: 10, jitterLimit: 1);
    }
}

/// <summary>The smallest physical prims, 1 cm, on the thinnest static one, 1 mm.</summary>
sealed class Tiny() : Resting("size-tiny")
{
    protected override void Measure()
    {
        var region = new Region(Ground.Flat());
        float size = Pick(0.01f, 0.3f), sheet = Pick(0.001f, 0.3f);
        Vector3 foot = region.Ground.Middle + Up(5);
        region.AddStatic(Shape.Box, new Vector3(4, 4, sheet), foot - Up(sheet / 2));
        for (int i = 0; i < 9; i++) Place(region, (Shape)(i % 3), Cube(size),
            foot + GridPlace(i, 9, 1) + Level(Dice.Vector(-0.1f, 0.1f)), 0.02f);
        Watch(region, 5, heightLimit: 200 * size, slideLimit: 500 * size, jitterLimit: 1);
    }
}

/// <summary>
/// The largest physical prims, 64 m, on the largest static one, 256 m. One is a 1 cm plate with a box on it.
/// </summary>
sealed class Huge() : Resting("size-huge")
{
    protected override void Measure()
    {
        var region = new Region(Ground.Flat());
        float size = Pick(64, 2), plate = Pick(0.01f, 0.5f);
        Vector3 foot = region.Ground.Middle + Up(5);
        Vector3 Spot(int i) => foot + GridPlace(i, 4, 1.5f * size);
        region.AddFloor(foot, 4 * size);
        Place(region, Shape.Box, Cube(size), Spot(0), 0.1f);
        Place(region, Shape.Sphere, Cube(size), Spot(1), 0.1f);
        Place(region, Shape.Box, new Vector3(size, size, plate), Spot(2), 0.1f);
        Place(region, Shape.Box, Cube(0.5f), Spot(2) + Level(Dice.Vector(-0.3f, 0.3f)) * size + Up(plate), 0.15f);
        Watch(region, 5, heightLimit: 20, slideLimit: 20, jitterLimit: 1);
    }
}
