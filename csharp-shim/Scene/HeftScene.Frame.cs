using System.Diagnostics;

namespace OpenSim.Region.PhysicsModule.Heft;

// One frame: flush the actors, step, read the results into the actors, and only then tell the host.
unsafe partial class HeftScene
{
    static readonly TimeSpan LongestWaitForShapes = TimeSpan.FromSeconds(10);
    const float LongestFrameSeconds = 1;
    /// <summary>A world that keeps failing is rebuilt less and less often, down to once in this many frames.</summary>
    const int LongestPauseFrames = 110;

    readonly List<PrimActor> moved = [], outOfBounds = [];
    readonly List<Touches> touched = [];
    volatile bool isStepping;
    long frameNumber, lastFailure = int.MinValue, resumeFrame;
    int pauseFrames;
    float dilation = 1;

    internal bool IsStepping => isStepping;

    internal bool IsStarting { get; private set; }

    public override float TimeDilation => dilation;

    private partial void ReadCharacters(in HeftFrame frame);

    /// <summary>Waits a while for meshes, so that nothing falls through its floor in the first frames.</summary>
    public override void ProcessPreSimulation()
    {
        var waited = Stopwatch.StartNew();
        lock (Gate)
        {
            IsStarting = true;
            for (Flush(); Forms.Pending > 0 && waited.Elapsed < LongestWaitForShapes; Flush()) Monitor.Wait(Gate, 100);
            IsStarting = false;
            // A step of no time builds the library's trees.
            Check(heft_world_step(World, 0, null, 0));
        }
    }

    public override float Simulate(float timeStep)
    {
        try
        {
            return timeStep > 0 ? RunFrame(timeStep) : 0;
        }
        catch (Exception problem)
        {
            // The host would skip the rest of its own frame.
            Log.Limited($"A frame of physics in {RegionName} was cut short: {problem}");
            return 0;
        }
    }

    float RunFrame(float timeStep)
    {
        long start = Stopwatch.GetTimestamp();
        double Elapsed() => Stopwatch.GetElapsedTime(start).TotalSeconds;
        ReadCameras();
        ReadWornForces();
        Paths.Look();
        lock (Gate)
        {
            if (IsDisposed || isStepping || ++frameNumber < resumeFrame) return 0;
            Flush();
            Paths.Steer(MathF.Min(timeStep, LongestFrameSeconds));
            Forms.RetryFetches();
            isStepping = true;
        }
        HeftFrame frame;
        double sent = Elapsed();
        int status = heft_world_step(World, MathF.Min(timeStep, LongestFrameSeconds), &frame, (nuint)sizeof(HeftFrame));
        double stepped = Elapsed();
        HeftStatistics statistics = Statistics;
        lock (Gate)
        {
            isStepping = false;
            if (IsDisposed) return 0;
            if (status != HEFT_OK)
            {
                RebuildWorld();
                return dilation = 0;
            }
            Read(frame);
            AddUpTimes(statistics);
        }
        TellHost();
        // The host does not make up for a frame that ran long, so that slows time too.
        double seconds = Elapsed();
        dilation = frame.time_dilation * MathF.Min(1, timeStep / (float)seconds);
        ReviewFrame(statistics, timeStep, frame.time_dilation, sent, stepped - sent, seconds - stepped);
        return frame.time_dilation;
    }

    void Read(in HeftFrame frame)
    {
        for (int i = 0; i < frame.bodies.Count; i++)
        {
            ref readonly HeftBodyUpdate update = ref frame.bodies.At<HeftBodyUpdate>(i);
            if (Actors[update.user_data] is PrimActor prim && prim.Absorb(update)) moved.Add(prim);
        }
        ReadCharacters(frame);
        for (int i = 0; i < frame.notices.Count; i++) Read(frame.notices.At<HeftNotice>(i));
        foreach (PrimActor prim in moved) prim.FollowJoints();
        Collisions.Read(frame.touches, touched);
        Recorder.Watch();
    }

    void Read(in HeftNotice notice)
    {
        if (Actors[notice.user_data] is not PrimActor prim) return;
        switch (notice.kind)
        {
            case HEFT_NOTICE_LEFT_BOUNDS:
                if (prim.StopAtBounds()) (prim.Position.Z is <= Floor or >= Ceiling ? outOfBounds : moved).Add(prim);
                break;
            case HEFT_NOTICE_NOT_FINITE:
                Log.Limited($"Stopped {prim}, whose motion was no longer finite");
                prim.Restart();
                break;
            case HEFT_NOTICE_THROTTLED:
                Log.Limited($"Physics is overloaded: slowing {prim}. `heft lag` gives its owner.");
                break;
        }
    }

    // Handlers call back into the actors, and may remove any of them.
    void TellHost()
    {
        Tell(moved, static prim => prim.ReportMotion());
        Tell(outOfBounds, static prim => prim.RaiseOutOfBounds(prim.Position));
        Tell(touched, static touches => touches.Report());
        Tell(Paths.News, static news => news.Guide.Tell(news.News));
    }

    void Tell<T>(List<T> news, Action<T> tell)
    {
        foreach (T item in news)
        {
            try
            {
                tell(item);
            }
            catch (Exception problem)
            {
                Log.Limited($"A handler in {RegionName} failed: {problem}");
            }
        }
        news.Clear();
    }

    /// <summary>After a fault in the library, starts a new world from what the actors hold.</summary>
    void RebuildWorld()
    {
        Log.Error($"Rebuilding the physics of {RegionName} from its objects. Please report this: {Library.LastError}");
        pauseFrames = frameNumber - lastFailure > 2 * LongestPauseFrames
            ? 0
            : Math.Min(2 * pauseFrames + 1, LongestPauseFrames);
        (lastFailure, resumeFrame) = (frameNumber, frameNumber + pauseFrames);
        Recorder.Abandon();
        History.SaveFault(DateTime.UtcNow);
        Paths.Forget();
        heft_world_destroy(World);
        CreateWorld();
        terrain.Forget();
        Check(terrain.Send(World, Settings));
        foreach (HeftActor actor in Actors.All)
        {
            actor.Forget();
            if (actor.Touches == null) continue;
            actor.Touches.EndAll();
            Collisions.Renew(actor.Touches);
        }
    }
}
