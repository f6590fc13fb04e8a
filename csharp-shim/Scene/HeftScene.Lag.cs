namespace OpenSim.Region.PhysicsModule.Heft;

// Who causes the work, and what is done and remembered when there is too much of it.
partial class HeftScene
{
    /// <summary>A frame is slow if physics takes more than this share of it, or holds something back.</summary>
    const double SlowFrameShare = 0.5;
    const int CausesOfAFrame = 3, TicksPerSecond = 55;

    readonly Governor governor = new();
    readonly LagLog lag = new();

    /// <summary>One that the operator has chosen stands as it is.</summary>
    internal uint WorkBudget =>
        Settings.WorkBudget.IsChosen ? Settings.WorkBudget.Value : governor.Budget(Settings.WorkBudget.Value);

    internal LagLog.Entry[] SlowestFrames()
    {
        lock (Gate) return lag.Worst(DateTime.UtcNow);
    }

    /// <summary>The totals of the costliest owners, and then the costliest objects.</summary>
    internal Cause[] Causes(int count)
    {
        var costs = Costliest((int)Statistics.bodies);
        static OpenMetaverse.UUID? OwnerOf(HeftActor actor) => (actor as PrimActor)?.HostPart?.OwnerID;
        var owners = costs.GroupBy(row => OwnerOf(row.Actor), row => row.Cost.work).Where(owned => owned.Key != null)
            .Select(owned => new Cause(owned.Sum(), $"All {owned.Count()} awake, slowed or edited", owned.Key));
        var objects = costs.Take(count).Select(row => new Cause(
            row.Cost.work, $"{row.Actor}{(row.Cost.throttled != 0 ? ", slowed" : "")}", OwnerOf(row.Actor),
            (row.Actor as PrimActor)?.HostPart?.UUID ?? default, row.Actor.Position));
        DateTime now = DateTime.UtcNow;
        Cause[] totals = [.. owners, .. Paths.Causes(TicksPerSecond), .. Forms.Costs.Causes(TicksPerSecond, now),
            .. rayCosts.Causes(TicksPerSecond, now)];
        return [.. totals.OrderByDescending(cause => cause.Work).Take(count), .. objects];
    }

    /// <summary>The seconds are those of sending changes, of the step, and of telling the host.</summary>
    void ReviewFrame(
        in HeftStatistics now, float timeStep, float stepDilation, double sending, double stepping, double telling)
    {
        (double seconds, DateTime at) = (sending + stepping + telling, DateTime.UtcNow);
        lock (Gate)
        {
            if (IsDisposed) return;
            if (!Settings.WorkBudget.IsChosen
                && governor.Measure(Settings.WorkBudget.Value, now.work, now.ticks, stepDilation, stepping, timeStep))
            {
                SendSettings();
            }
            if (seconds > timeStep) History.SaveSoon(at, $"a frame of {1000 * seconds:F0} ms");
            if ((seconds < SlowFrameShare * timeStep && now.throttled_bodies == 0) || !lag.Wants(at, seconds)) return;
            List<(double Seconds, string Name)> phases =
                [(sending, "changes to prims"), (telling, "OpenSim's handlers")];
            for (int phase = 0; phase < Phases.Length; phase++) phases.Add((PhaseSeconds(now, phase), Phases[phase]));
            lag.Add(new(at, seconds, phases.Max().Name, dilation, Causes(CausesOfAFrame)));
        }
    }
}
