namespace Heft.Tests.Rig;

/// <summary>
/// Prims rezzed on one spot must come apart, and gently. Their heap is at most 5 m high, so nothing need move faster
/// than the 10 m/s of a fall from there.
/// </summary>
sealed class Overlap() : Check("overlap")
{
    protected override void Measure()
    {
        var region = new Region(Ground.Flat());
        Vector3 spot = region.Ground.Middle + Up(1);
        Start(region);
        Prim[] prims = Enumerable.Range(0, Pick(Scaled(200), 2))
            .Select(_ => region.Add(Dull(Shape.Box, Cube(0.5f), spot + Dice.Direction() * Pick(0.05f, 0.25f),
                Dice.Rotation()))).ToArray();

        float fastest = 0;
        for (int frame = 0; frame < Clock.Frames(20); frame++)
        {
            Vector3[] before = prims.Select(p => p.Position).ToArray();
            region.Step();
            fastest = Max(fastest, prims.Zip(before).Worst(p => Distance(p.First.Position, p.Second)) / Clock.Frame);
        }
        AtMost("top speed", fastest, Sqrt(2 * Gravity * 5), "m/s");
        AtMost("farthest", prims.Worst(p => Distance(p.Position, spot)), 20, "m");
        AtMost("overlap left", 1000 * Solid.Overlaps(prims).Worst(d => d), 25, "mm");
        AtMost("under ground", prims.Count(p => p.Position.Z < Ground.Base), 0);
    }
}
