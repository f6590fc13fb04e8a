namespace Heft.Tests.Rig;

/// <summary>
/// Hollow and cut prims, tori and linksets tumbling in a pit. Beside it, rings slide down poles, which hulls could not.
/// </summary>
sealed class Concave() : SpeedScene("concave", 11, 110)
{
    static readonly Shape[] Shapes = [Shape.HollowBox, Shape.Pipe, Shape.CutBox, Shape.CutCylinder, Shape.Torus];
    readonly List<(Prim Ring, Vector3 Foot)> rings = [];
    Pit pit = null!;
    int crushed, looks;

    protected override void Build()
    {
        int count = Math.Max(40, Scaled(90)); // fewer make no heap
        pit = new Pit(Region, Dice, 7 * Sqrt(count / 90f), count, spacing: 2.2f);
        for (int i = 0; i < count; i++)
        {
            Vector3 at = pit.PourPlace(i);
            pit.Bodies.Add(i % 6 == 5 ? AddJack(at) : AddSingle(Shapes[i % 6], at));
        }

        foreach (Shape shape in new[] { Shape.HollowBox, Shape.Pipe, Shape.Torus })
        {
            Vector3 foot = new(10 + 6 * rings.Count, 10, Ground.Base + 3);
            Region.AddFloor(foot, 5);
            Region.AddStatic(Shape.Box, new Vector3(0.2f, 0.2f, 4), foot + Up(2));
            rings.Add((shape == Shape.Torus
                ? Region.AddPhysical(shape, new Vector3(0.5f, 2, 2), foot + Up(4.5f), Pitch(PI / 2))
                : Region.AddPhysical(shape, new Vector3(2, 2, 0.5f), foot + Up(4.5f)), foot));
        }
    }

    Prim AddSingle(Shape shape, Vector3 at)
    {
        float width = Dice.Pick([1f, 1.2f]);
        return Region.AddPhysical(shape, shape == Shape.Torus
            ? new(width / 4, width, width) : new(width, width, 0.7f), at, Dice.Rotation());
    }

    // Three crossed bars, with a ball on each end of the first.
    Prim AddJack(Vector3 at)
    {
        Quaternion turn = Dice.Rotation();
        Prim Bar(Quaternion axis) => new(Shape.Box, new Vector3(1.4f, 0.3f, 0.3f), at, turn * axis) { Physical = true };
        Prim Ball(float x) => new(Shape.Sphere, Cube(0.5f), at + new Vector3(x, 0, 0) * turn, turn);
        return Region.Add(Bar(Quaternion.Identity), Bar(Yaw(PI / 2)), Bar(Pitch(PI / 2)), Ball(0.7f), Ball(-0.7f));
    }

    protected override void Drive(int frame) => pit.Stir(frame);

    protected override void Observe(int frame)
    {
        if (frame % Pit.StirEvery != 0) return;
        pit.Look();
        // No two of these shapes fit together with their centres this close.
        looks += pit.Bodies.Count;
        crushed += pit.Bodies.Count(a => pit.Bodies.Any(b => a != b && Distance(a.Position, b.Position) < 0.15f));
    }

    protected override void Judge()
    {
        AtMost("escaped", pit.PercentEscaped, 0, "%");
        AtLeast("moving", pit.PercentMoving, 90, "%");
        AtMost("inside another", 100.0 * crushed / looks, 0.5, "%");
        // They cover the floor twice over. Falling through each other, they would average under 0.5 m.
        AtLeast("mean height", pit.Bodies.Average(b => b.Position.Z - pit.Floor.Z), 0.7, "m");
        AtLeast("rings down their poles", rings.Count(r => Level(r.Ring.Position - r.Foot).Length() < 0.7f
            && Abs(r.Ring.Position.Z - r.Foot.Z - 0.25f) < 0.1f), 3);
    }
}
