namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>The worst frame of each recent minute in which physics was slow. The gate guards it.</summary>
sealed class LagLog
{
    public const int Hours = 6;
    const int Listed = 10;

    public sealed record Entry(DateTime At, double Seconds, string Phase, float Dilation, Cause[] Causes);

    readonly List<Entry> entries = [];

    /// <summary>Whether a frame would be kept, and so is worth explaining.</summary>
    public bool Wants(DateTime at, double seconds) => !IsInLastMinute(at) || seconds > entries[^1].Seconds;

    public void Add(Entry entry)
    {
        if (IsInLastMinute(entry.At)) entries[^1] = entry;
        else entries.Add(entry);
        entries.RemoveAll(old => IsStale(old, entry.At));
    }

    public Entry[] Worst(DateTime now) =>
        [.. entries.Where(entry => !IsStale(entry, now)).OrderByDescending(entry => entry.Seconds).Take(Listed)];

    static bool IsStale(Entry entry, DateTime now) => now - entry.At > TimeSpan.FromHours(Hours);

    bool IsInLastMinute(DateTime at) =>
        entries.Count > 0 && entries[^1].At.Ticks / TimeSpan.TicksPerMinute == at.Ticks / TimeSpan.TicksPerMinute;
}
