namespace Heft.Tests.Rig;

/// <summary>A timed scene. A frame's time covers Drive, Simulate, the event handlers and the reading back.</summary>
abstract class SpeedScene(string name, int warmUpFrames, int timedFrames) : Trial(name)
{
    public override string Kind => "scene";
    public override double Timeout => 120;

    protected Region Region { get; private set; } = null!;
    protected Ground Ground { get; private set; } = null!;
    protected int Frames => warmUpFrames + timedFrames;
    protected int WarmUp => warmUpFrames;

    protected virtual Ground MakeGround() => Ground.Flat();
    /// <summary>Why the engine cannot run this scene, or null.</summary>
    protected virtual string? Unsupported() => null;
    protected abstract void Build();
    /// <summary>What scripts and viewers do before each frame.</summary>
    protected virtual void Drive(int frame) { }
    /// <summary>Not timed.</summary>
    protected virtual void Observe(int frame) { }
    /// <summary>Not timed. It may run further frames.</summary>
    protected abstract void Judge();

    protected override Result Run()
    {
        Ground = MakeGround();
        double rss = Meter.SettledRssMb(), loadMs = -Meter.WallMs;
        Region = new Region(Ground);
        if (Unsupported() is string reason) return new Result { Status = "n/a", Reason = reason };
        Build();
        Region.Start();
        loadMs += Meter.WallMs;
        loadMs += Meter.AwaitQuiet();

        List<double> wall = new(Frames), cpu = new(Frames);
        double othersBefore = 0;
        for (int frame = 0; frame < Frames; frame++)
        {
            Clock.NextFrame();
            double threadStart = Meter.ThreadCpuMs, start = Meter.WallMs;
            Drive(frame);
            Region.Simulate();
            double end = Meter.WallMs, threadEnd = Meter.ThreadCpuMs;

            // Other threads are charged for their work between frames too.
            double others = Meter.ProcessCpuMs - threadEnd;
            if (frame >= warmUpFrames)
            {
                wall.Add(end - start);
                cpu.Add(threadEnd - threadStart + others - othersBefore);
            }
            othersBefore = others;
            Observe(frame);
        }
        rss = Meter.SettledRssMb() - rss;

        Judge();
        Result result = Verdict("valid", "invalid");
        static double Ms(double v) => Math.Round(v, 4);
        result.Timing = new Timing(timedFrames, Ms(wall.Average()), Ms(Meter.Percentile(wall, 0.99)),
            Ms(cpu.Average()), Ms(Meter.Percentile(cpu, 0.99)), Math.Round(loadMs), Math.Round(rss, 1));
        return result;
    }

    /// <summary>Drops a small box just above each point, and gives the share that come to lie on it.</summary>
    protected double PercentThatHold(IEnumerable<Vector3> points)
    {
        var probes = points.Select(at => (At: at, Box: Region.AddPhysical(Shape.Box, Cube(0.4f), at + Up(0.4f))))
            .ToList();
        Region.Run(2);
        double share = probes.Percent(p => Abs(p.Box.Position.Z - 0.2f - p.At.Z) < 0.06f);
        probes.ForEach(p => p.Box.Delete());
        return share;
    }
}
