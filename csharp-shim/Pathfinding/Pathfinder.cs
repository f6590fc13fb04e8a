using OpenMetaverse;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// A region's navigator, which is made when it is first needed, and its characters. The gate guards them.
/// </summary>
sealed unsafe class Pathfinder(HeftScene scene)
{
    const int MostOfAnOwner = 250, Most = 1000;
    const int FramesBetweenSurveys = 8;

    readonly List<Guide> guides = [];
    /// <summary>Guards the next two, and is taken before the gate.</summary>
    readonly object surveying = new();
    Marks marks = new(scene);
    Parcels parcels = new(scene.Host);
    Task survey = Task.CompletedTask;
    HeftNavigator navigator, surveyed;

    public readonly List<(Guide Guide, PathUpdate News)> News = [];

    public static HeftAgentDef WalkerFor(Settings settings, UUID owner)
    {
        HeftAgentDef def = Defaults.Agent;
        (def.slope_limit, def.group) = (settings.PathSlopeLimit.Value * Utils.DEG_TO_RAD, PrimActor.GroupOf(owner));
        return def;
    }

    HeftNavigator Navigator
    {
        get
        {
            if (navigator.id != 0 || scene.IsDisposed) return navigator;
            var settings = Defaults.Fetch<HeftNavigatorSettings>(&heft_navigator_settings_init);
            settings.mask = Layer.Land | Layer.Static;
            HeftNavigator created;
            return heft_navigator_create(scene.World, &settings, &created) == HEFT_OK ? navigator = created : default;
        }
    }

    /// <summary>For a query, which must not hold the gate. It knows of all prims and marks.</summary>
    public HeftNavigator Ready()
    {
        HeftNavigator ready;
        lock (scene.Gate)
        {
            scene.Flush();
            ready = Navigator;
        }
        if (ready.id != surveyed.id) Survey();
        return ready;
    }

    /// <summary>Brings the marks and the parcels up to date. It can wait on the grid.</summary>
    public void Survey()
    {
        lock (surveying)
        {
            (HeftNavigator current, Guide[] all) = (default, []);
            lock (scene.Gate) (current, all) = (navigator, [.. guides]);
            if (current.id == 0) return;
            if (current.id != surveyed.id) (marks, parcels) = (new(scene), new(scene.Host));
            marks.Renew(current);
            parcels.Renew(current);
            Array.ForEach(all, parcels.Bar);
            surveyed = current;
        }
    }

    /// <exception cref="FormatException">If there are as many as there may be.</exception>
    public void CheckRoom(UUID owner)
    {
        lock (scene.Gate)
            if (guides.Count >= Most || guides.Count(guide => guide.Owner == owner) >= MostOfAnOwner)
                throw new FormatException($"a region has at most {Most} characters, and an owner {MostOfAnOwner}");
    }

    /// <summary>It takes the place of any that its actor has.</summary>
    public void Add(Guide guide)
    {
        lock (scene.Gate)
        {
            if (guide.Actor.Guide is { } old) Dismiss(old);
            CheckRoom(guide.Owner);
            guides.Add(guide.Actor.Guide = guide);
        }
    }

    public void Dismiss(Guide guide)
    {
        lock (scene.Gate)
        {
            if (!guides.Remove(guide)) return;
            guide.Actor.Guide = null;
            guide.Release(navigator);
        }
    }

    /// <summary>It learns first where it may not go.</summary>
    public void Command(Guide guide, Order order)
    {
        Ready();
        parcels.Bar(guide);
        lock (scene.Gate) guide.Order = order;
    }

    /// <summary>Before a frame, without the gate.</summary>
    public void Look()
    {
        if (guides.Count == 0 && navigator.id == 0) return;
        Guide[] all;
        lock (scene.Gate) all = [.. guides];
        foreach (Guide guide in all)
            if (!guide.Look()) Dismiss(guide);
        if (scene.FrameNumber % FramesBetweenSurveys != 0 || !survey.IsCompleted) return;
        if (survey.Exception is { } problem)
            Log.Limited($"Could not read the parcels and marks of {scene.RegionName}: {problem}");
        survey = Task.Run(Survey);
    }

    /// <summary>Just before a step.</summary>
    public void Steer(float seconds)
    {
        if (guides.Count == 0 && navigator.id == 0) return;
        foreach (Guide guide in guides) guide.Send(Navigator);
        heft_navigator_update(navigator, seconds);
        HeftPathEvent next;
        while (heft_navigator_next_event(navigator, &next, (nuint)sizeof(HeftPathEvent)) == HEFT_OK
            && next.character.id != 0)
        {
            if (scene.Actors[next.user_data]?.Guide is not { } guide) continue;
            guide.Note((PathUpdate)next.status);
            News.Add((guide, (PathUpdate)next.status));
        }
    }

    /// <summary>Each owner's work in a tick.</summary>
    public List<Cause> Causes(float ticksPerSecond)
    {
        float WorkOf(UUID owner)
        {
            float work = 0;
            heft_navigator_get_cost(navigator, PrimActor.GroupOf(owner), &work);
            return work / ticksPerSecond;
        }

        lock (scene.Gate)
            return [.. guides.GroupBy(guide => guide.Owner)
                .Select(owned => new Cause(WorkOf(owned.Key), $"The paths of {owned.Count()} characters", owned.Key))];
    }

    public int AddTo(HeftFilm film) => navigator.id == 0 ? HEFT_OK : heft_navigator_add_to_film(navigator, film);

    /// <summary>The world is about to go.</summary>
    public void Forget()
    {
        if (navigator.id != 0) heft_navigator_destroy(navigator);
        navigator = default;
    }
}
