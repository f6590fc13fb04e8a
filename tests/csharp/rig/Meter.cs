using System.Diagnostics;
using System.Runtime.InteropServices;

namespace Heft.Tests.Rig;

/// <summary>Time and memory as Linux counts them.</summary>
static class Meter
{
    public static double WallMs => Stopwatch.GetTimestamp() * 1e3 / Stopwatch.Frequency;
    public static double ThreadCpuMs => ReadClock(3);
    public static double ProcessCpuMs => ReadClock(2);

    public static double RssMb(int pid)
    {
        try
        {
            return long.Parse(File.ReadAllText($"/proc/{pid}/statm").Split(' ')[1]) * Environment.SystemPageSize / 1e6;
        }
        catch (IOException) { return 0; } // it has just ended
    }

    /// <summary>This process's resident memory, after garbage and free pages have been given back.</summary>
    public static double SettledRssMb()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        GC.Collect(2, GCCollectionMode.Aggressive, blocking: true, compacting: true);
        malloc_trim(0);
        return RssMb(Environment.ProcessId);
    }

    /// <summary>Waits until other threads stop working (meshing, say), and returns how long they worked.</summary>
    public static double AwaitQuiet()
    {
        const int Slice = 20, Limit = 10_000;
        for (int waited = 0; waited < Limit; waited += Slice)
        {
            double before = ProcessCpuMs;
            Thread.Sleep(Slice);
            if (ProcessCpuMs - before < 0.1 * Slice) return waited;
        }
        return Limit;
    }

    public static double Percentile(IEnumerable<double> values, double share)
    {
        double[] sorted = values.Order().ToArray();
        return sorted.Length == 0 ? 0 : sorted[Math.Max(0, (int)Math.Ceiling(share * sorted.Length) - 1)];
    }

    static double ReadClock(int id)
    {
        clock_gettime(id, out TimeSpec t);
        return t.Seconds * 1e3 + t.Nanoseconds / 1e6;
    }

    record struct TimeSpec(long Seconds, long Nanoseconds);
    [DllImport("libc")] static extern int clock_gettime(int id, out TimeSpec time);
    [DllImport("libc")] static extern int malloc_trim(nuint pad);
}
