using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// One region's physics. Any thread may call it. One lock, the gate, guards the actors and is never held during a
/// step or while a host handler runs.
/// </summary>
sealed unsafe partial class HeftScene : PhysicsScene
{
    /// <summary>Objects beyond these heights are reported to the host, as on ubODE.</summary>
    internal const float Floor = -100, Ceiling = 100_000;
    const int LongestQueueOfRemoved = 1024;

    internal readonly object Gate = new();
    internal readonly Scene Host;
    internal readonly Settings Settings;
    internal readonly ActorTable Actors = new();
    internal readonly Collisions Collisions;
    internal readonly FormLibrary Forms;
    internal readonly Recorder Recorder;
    internal readonly History History;
    internal readonly Pathfinder Paths;
    internal readonly float SizeX, SizeY;

    readonly Terrain terrain;
    readonly List<HeftActor> queue = [];
    int removedInQueue;
    float waterLevel;

    internal HeftWorld World { get; private set; }

    internal bool IsDisposed { get; private set; }

    internal string RegionName => Host.RegionInfo.RegionName;

    public HeftScene(Scene host, Settings settings)
    {
        (Host, Settings) = (host, settings);
        (SizeX, SizeY) = (host.RegionInfo.RegionSizeX, host.RegionInfo.RegionSizeY);
        (Collisions, Forms, Recorder, terrain) = (new(Actors), new(this), new(this), new((int)SizeX, (int)SizeY));
        (History, Paths) = (new(this), new(this));
        EngineName = $"{HeftModule.EngineType} {Library.Version}";
        PhysicsSceneName = $"{HeftModule.EngineType}/{RegionName}";
        CreateWorld();
        host.EventManager.OnObjectAddedToPhysicalScene += static part => (part.PhysActor as PrimActor)?.Meet(part);
        host.EventManager.OnSceneObjectPartUpdated += NoticeChange;
        float[] heights = host.Heightmap?.GetFloatsSerialised() ?? new float[(int)SizeX * (int)SizeY];
        Initialise(host.PhysicsRequestAsset, heights, (float)host.RegionInfo.RegionSettings.WaterHeight);
    }

    /// <summary>Of a new sculpt map, mesh or owner, the host tells viewers but not the actor.</summary>
    static void NoticeChange(SceneObjectPart part, bool isFullUpdate)
    {
        if (!isFullUpdate || part.PhysActor is not PrimActor prim) return;
        if (part.Shape.SculptEntry || prim.FormKey.IsFromAsset) prim.Shape = part.Shape;
        prim.NoticeOwner();
    }

    void CreateWorld()
    {
        HeftWorld world;
        if (heft_world_create(null, &world) != HEFT_OK) throw new InvalidOperationException(Library.LastError);
        World = world;
        SendSettings();
    }

    void SendSettings()
    {
        EngineType = Settings.ReportedEngineType.Value;
        HeftWorldSettings world = Defaults.World;
        world.gravity = new Vector3(0, 0, Settings.Gravity.Value);
        (world.linear_drag, world.angular_drag) = (Settings.LinearDrag.Value, Settings.AngularDrag.Value);
        (world.max_linear_speed, world.max_angular_speed) = (Settings.MaxSpeed.Value, Settings.MaxSpin.Value);
        (world.bounds.min, world.bounds.max) = (new Vector3(0, 0, Floor), new Vector3(SizeX, SizeY, Ceiling));
        (world.restitution_rule, world.water_level) = (HEFT_RESTITUTION_PRODUCT, waterLevel);
        world.water_density *= PrimActor.LindogramsPerKilogram;
        (world.work_budget, world.threads) = (WorkBudget, Settings.ThreadCount);
        world.allow_sleep = Settings.AllowSleep.Value ? 1u : 0;
        Check(heft_world_set_settings(World, &world));
        Check(heft_world_keep_history(World, Settings.RollingRecording.Value, History.MostBytes));
    }

    void Check(int status)
    {
        if (status is not (HEFT_OK or HEFT_WORLD_FAILED) && !IsDisposed)
            Log.Limited($"{RegionName}: {Library.LastError}");
    }

    public override PhysicsActor AddPrimShape(
        string primName, PrimitiveBaseShape pbs, Vector3 position, Vector3 size, Quaternion rotation,
        bool isPhysical, bool isPhantom, byte shapetype, uint localid)
    {
        var prim = new PrimActor(this, primName, pbs, position, size, rotation, shapetype, localid);
        lock (Gate)
        {
            Register(prim);
            prim.Start(isPhysical, isPhantom);
        }
        return prim;
    }

    public override PhysicsActor AddPrimShape(
        string primName, PrimitiveBaseShape pbs, Vector3 position, Vector3 size, Quaternion rotation, bool isPhysical,
        bool isPhantom, uint localid) =>
        AddPrimShape(primName, pbs, position, size, rotation, isPhysical, isPhantom, (byte)PhysShapeType.prim, localid);

    public override PhysicsActor AddPrimShape(
        string primName, PrimitiveBaseShape pbs, Vector3 position, Vector3 size, Quaternion rotation, bool isPhysical,
        uint localid) =>
        AddPrimShape(primName, pbs, position, size, rotation, isPhysical, false, localid);

    public override void RemovePrim(PhysicsActor actor)
    {
        if (actor is not PrimActor prim || prim.Scene != this) return;
        lock (Gate)
        {
            if (prim.IsRemoved) return;
            prim.Destroy();
            Retire(prim);
        }
    }

    /// <summary>Gives a new actor its slot. The caller holds the gate, here and in the next three methods.</summary>
    internal void Register(HeftActor actor) => Actors.Add(actor);

    /// <summary>Forgets an actor whose native side is gone. It is never flushed again.</summary>
    internal void Retire(HeftActor actor)
    {
        Actors.Remove(actor);
        // While the estate has physics switched off, nothing else empties the queue.
        if (!actor.IsQueued || ++removedInQueue < Math.Max(LongestQueueOfRemoved, queue.Count / 2)) return;
        queue.RemoveAll(queued => queued.IsRemoved);
        removedInQueue = 0;
    }

    internal void Enqueue(HeftActor actor)
    {
        if (actor.IsQueued || actor.IsRemoved || IsDisposed) return;
        actor.IsQueued = true;
        queue.Add(actor);
    }

    /// <summary>Sends the library all that has changed, unless a step is under way.</summary>
    internal void Flush()
    {
        if (isStepping || queue.Count == 0) return;
        for (int i = 0; i < queue.Count; i++)
        {
            HeftActor actor = queue[i];
            actor.IsQueued = false;
            if (actor.IsRemoved) continue;
            try
            {
                actor.Flush();
                Recorder.Name(actor);
            }
            catch (Exception problem)
            {
                Log.Limited($"Could not update {actor}: {problem}");
            }
            Forms.Trim();
        }
        queue.Clear();
        removedInQueue = 0;
    }

    public override void SetTerrain(float[] heightMap)
    {
        try
        {
            ReplaceTerrain(terrain.Build(heightMap));
        }
        catch (InvalidDataException problem)
        {
            Log.Warn($"The terrain of {RegionName} stays as it was: {problem.Message}");
        }
    }

    public override void DeleteTerrain() => ReplaceTerrain(default);

    void ReplaceTerrain(HeftShape shape)
    {
        lock (Gate)
        {
            terrain.Replace(shape);
            if (IsDisposed) terrain.Replace(default);
            else Check(terrain.Send(World, Settings));
        }
    }

    public override void SetWaterLevel(float baseheight)
    {
        if (!float.IsFinite(baseheight)) return;
        lock (Gate)
        {
            waterLevel = Math.Clamp(baseheight, -Ceiling, Ceiling);
            SendSettings();
        }
    }

    /// <summary>Actors outlive this, and go on answering from their own fields.</summary>
    public override void Dispose()
    {
        lock (Gate)
        {
            if (IsDisposed) return;
            IsDisposed = true;
            queue.Clear();
            Recorder.Stop();
            Paths.Forget();
            heft_world_destroy(World);
            terrain.Replace(default);
            Forms.Clear();
        }
    }
}
