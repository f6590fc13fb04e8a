using System.Diagnostics;
using OpenMetaverse;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// Runs jobs on a few threads, whose time the owners share evenly: start-time fair queueing (Goyal, Vin and Cheng 1996).
/// </summary>
sealed class FairQueue(int threads)
{
    readonly TaskFactory workers =
        new(new ConcurrentExclusiveSchedulerPair(TaskScheduler.Default, threads).ConcurrentScheduler);

    readonly Dictionary<UUID, Line> lines = [];
    /// <summary>That of the job which was last begun. An owner who joins starts from here.</summary>
    TimeSpan virtualTime;

    sealed class Line
    {
        public readonly Queue<Action> Jobs = [];
        public TimeSpan Served;
        public int Unfinished;
    }

    /// <summary>The job must not throw.</summary>
    public void Add(UUID owner, Action job)
    {
        lock (lines)
        {
            if (!lines.TryGetValue(owner, out Line? line)) lines[owner] = line = new() { Served = virtualTime };
            line.Jobs.Enqueue(job);
            line.Unfinished++;
        }
        workers.StartNew(RunNext);
    }

    void RunNext()
    {
        (UUID owner, Line line, Action job) = Take();
        long start = Stopwatch.GetTimestamp();
        job();
        lock (lines)
        {
            line.Served += Stopwatch.GetElapsedTime(start);
            if (--line.Unfinished == 0) lines.Remove(owner);
        }
    }

    (UUID, Line, Action) Take()
    {
        lock (lines)
        {
            var (owner, line) = lines.Where(entry => entry.Value.Jobs.Count > 0).MinBy(entry => entry.Value.Served);
            virtualTime = line.Served;
            return (owner, line, line.Jobs.Dequeue());
        }
    }
}
