namespace Heft.Tests.Rig;

/// <summary>
/// 5,000 prims on one spot, on the real clock. Frames must keep coming, an avatar elsewhere must keep its pace, and all
/// must be well again once the prims are gone.
/// </summary>
sealed class Overload() : Check("overload")
{
    const double FrameMs = Clock.Frame * 1e3;
    public override double Timeout => 40;

    protected override void Measure()
    {
        Clock.RealTime = true;
        var region = new Region(Ground.Flat());
        Avatar walker = region.AddAvatar(region.Ground.At(10, 10));
        Start(region);

        var frames = new List<double>();
        double Pace(double seconds)
        {
            frames.Clear();
            double start = Meter.WallMs, from = walker.Position.X;
            while (Meter.WallMs - start < 1e3 * seconds)
            {
                Clock.NextFrame();
                double begun = Meter.WallMs;
                walker.WalkToward(region.Ground.At(250, 10));
                region.Simulate();
                frames.Add(Meter.WallMs - begun);
            }
            return (walker.Position.X - from) / (Meter.WallMs - start) * 1e3;
        }
        Pace(0.5);
        double usual = Pace(1.5);
        AtLeast("pace before", usual, 0.8 * Avatar.UsualSpeed, "m/s");

        Vector3 spot = region.Ground.At(180, 180) + Up(2);
        List<Prim> prims = Enumerable.Range(0, Pick(Scaled(5000), 20))
            .Select(_ => region.AddPhysical(Shape.Box, Cube(0.5f), spot + Dice.Direction() * 0.05f, Dice.Rotation()))
            .ToList();
        AtLeast("pace kept", 100 * Pace(6) / usual, 90, "%");
        AtMost("p90 frame", Meter.Percentile(frames, 0.9), FrameMs, "ms");
        AtMost("worst frame", frames.Max(), 500, "ms");

        prims.ForEach(p => p.Delete());
        Prim box = region.Add(Dull(Shape.Box, Cube(0.5f), spot));
        Pace(2.5);
        AtMost("a box dropped afterwards is off the ground by", Abs(box.Position.Z - 0.25f - Ground.Base), 0.1, "m");
    }
}
