using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>The time that one kind of work has lately taken outside the step, by prim. Any thread may call it.</summary>
/// <param name="chore">Its name, for a reader.</param>
/// <param name="partOf">Asked only by a reader, since the host introduces a prim after its first meshing.</param>
sealed class Timesheet<TPayer>(string chore, Func<TPayer, SceneObjectPart?> partOf) where TPayer : notnull
{
    /// <summary>A charge fades by a factor of e in this long.</summary>
    const double MemorySeconds = 10;
    /// <summary>The library's unit of work, so that these costs can be ranked with those of a step.</summary>
    const double SecondsPerUnit = 25e-9;
    const double LeastKeptSeconds = 1e-5, FadingPeriodSeconds = 1;

    readonly Dictionary<TPayer, double> seconds = [];
    DateTime fadedAt;

    public void Charge(TPayer payer, TimeSpan time, DateTime now)
    {
        lock (seconds)
        {
            Fade(now);
            seconds[payer] = seconds.GetValueOrDefault(payer) + time.TotalSeconds;
        }
    }

    /// <summary>Each owner's work in a tick, with the prim that has caused the most of it.</summary>
    public List<Cause> Causes(double ticksPerSecond, DateTime now)
    {
        lock (seconds)
        {
            Fade(now);
            return [.. seconds.Select(entry => (Part: partOf(entry.Key), Seconds: entry.Value))
                .GroupBy(row => row.Part?.OwnerID)
                .Select(owned => Describe(
                    (float)(owned.Sum(row => row.Seconds) / MemorySeconds / ticksPerSecond / SecondsPerUnit),
                    owned.Count(), owned.MaxBy(row => row.Seconds).Part))];
        }
    }

    Cause Describe(float work, int prims, SceneObjectPart? most) => most == null
        ? new(work, $"{chore} for the region", null)
        : new(work, $"{chore} for {(prims > 1 ? $"{prims} prims, most for " : "")}\"{most.Name}\"", most.OwnerID,
            most.UUID, most.ParentGroup == null ? default : most.AbsolutePosition);

    void Fade(DateTime now)
    {
        double passed = (now - fadedAt).TotalSeconds;
        if (Math.Abs(passed) < FadingPeriodSeconds) return;
        fadedAt = now;
        double share = Math.Exp(-Math.Abs(passed) / MemorySeconds);
        foreach (var (payer, time) in seconds.ToArray())
        {
            if (time * share < LeastKeptSeconds) seconds.Remove(payer);
            else seconds[payer] = time * share;
        }
    }
}
