namespace Heft.Tests.Rig;

/// <summary>Plain prims poured into a pit and kept stirred.</summary>
sealed class Pile(string name, params Shape[] shapes) : SpeedScene(name, 11, 66)
{
    readonly List<double> overlaps = [];
    Pit pit = null!;

    protected override void Build()
    {
        int count = Scaled(1000);
        // About three deep at any scale.
        pit = new Pit(Region, Dice, Max(3, 12 * Sqrt(count / 1000f)), count, spacing: 1.3f);
        for (int i = 0; i < count; i++)
        {
            Shape shape = shapes[i % shapes.Length];
            Vector3 size = Dice.Vector(0.5f, 0.8f);
            if (shape != Shape.Box) size.Y = size.X;
            if (shape == Shape.Sphere) size.Z = size.X;
            pit.Bodies.Add(Region.AddPhysical(shape, size, pit.PourPlace(i), Dice.Rotation()));
        }
    }

    protected override void Drive(int frame) => pit.Stir(frame);

    protected override void Observe(int frame)
    {
        if (frame % Pit.StirEvery != 0) return;
        pit.Look();
        if (frame > Clock.Frames(4)) overlaps.AddRange(Solid.Overlaps(pit.Bodies).Select(d => (double)d));
    }

    protected override void Judge()
    {
        AtMost("escaped", pit.PercentEscaped, 0, "%");
        AtLeast("moving", pit.PercentMoving, 90, "%");
        AtMost("mean overlap", 1000 * overlaps.Average(), 20, "mm");
        AtMost("p99 overlap", 1000 * Meter.Percentile(overlaps, 0.99), 100, "mm");
        AtMost("mean height", pit.Bodies.Average(b => b.Position.Z - pit.Floor.Z), 3, "m");
        AtLeast("told of collisions", pit.Bodies.Percent(b => b.CollisionEvents > 0), 95, "%");
    }
}
