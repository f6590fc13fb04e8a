namespace Heft.Tests.Rig;

/// <summary>
/// A region is created, used and closed a hundred times in one process. Memory and threads must stay flat.
/// </summary>
sealed class Restart() : Check("restart")
{
    public override double Timeout => 120;

    protected override void Measure()
    {
        int cycles = Math.Max(20, Scaled(100)), dead = 0;
        var memory = new List<double>();
        var threads = new List<double>();
        for (int i = 0; i < cycles; i++)
        {
            if (!Cycle()) dead++;
            if (i < cycles / 4) continue; // caches and the JIT settle first
            memory.Add(Meter.SettledRssMb());
            threads.Add(Directory.GetDirectories("/proc/self/task").Length);
        }
        AtMost("growth per restart", 1000 * Slope(memory), 100, "kB"); // the host and runtime alone show about 30
        AtMost("threads per restart", Slope(threads), 0.2);
        AtMost("regions in which nothing fell", dead, 0);
    }

    // The same content every time, so that a cache of shapes is no leak.
    bool Cycle()
    {
        var dice = new Dice(Options.Seed);
        using var region = new Region(Ground.Flat());
        var scenery = new Scenery(dice);
        for (int i = 0; i < Pick(200, 0); i++) scenery.Add(region, region.Ground.Anywhere(dice));
        Vector3 floor = region.Ground.Middle + Up(40);
        region.AddFloor(floor, 20);
        int count = Pick(25, 1);
        Prim[] boxes = Enumerable.Range(0, count)
            .Select(i => region.AddPhysical(Shape.Box, Cube(1), floor + GridPlace(i, count, 2) + Up(1))).ToArray();
        region.AddAvatar(floor + new Vector3(8, 0, 0));
        region.Start();
        region.Step(5);
        return boxes.All(box => box.Position.Z < floor.Z + 0.9f);
    }

    // The median rise over half the run, which one jump cannot sway much.
    static double Slope(List<double> values)
    {
        int half = values.Count / 2;
        return Meter.Percentile(values.Skip(half).Zip(values, (late, early) => (late - early) / half), 0.5);
    }
}
