namespace OpenSim.Region.PhysicsModule.Heft;

// What operators see and set: statistics, top colliders, and the console's `physics` commands.
unsafe partial class HeftScene : IPhysicsParameters
{
    /// <summary>As many as the estate tools show.</summary>
    const int TopColliderCount = 100;

    /// <summary>The phases of a step, in the order of <see cref="PhaseSeconds"/>.</summary>
    internal static readonly string[] Phases =
        ["Edits", "BroadPhase", "NarrowPhase", "Solver", "Characters", "Publish"];

    readonly double[] phaseTotals = new double[Phases.Length];
    ulong workTotal;

    internal HeftStatistics Statistics
    {
        get
        {
            HeftStatistics statistics = default;
            heft_world_get_statistics(World, &statistics, (nuint)sizeof(HeftStatistics));
            return statistics;
        }
    }

    internal static float PhaseSeconds(in HeftStatistics statistics, int phase) => phase switch
    {
        0 => statistics.edit_seconds,
        1 => statistics.broad_phase_seconds,
        2 => statistics.narrow_phase_seconds,
        3 => statistics.solver_seconds,
        4 => statistics.character_seconds,
        _ => statistics.publish_seconds,
    };

    void AddUpTimes(in HeftStatistics statistics)
    {
        for (int phase = 0; phase < phaseTotals.Length; phase++) phaseTotals[phase] += PhaseSeconds(statistics, phase);
        workTotal += statistics.work;
    }

    /// <summary>
    /// Totals since the last call. The host makes means per frame of the times, and a rate of the work.
    /// </summary>
    public override Dictionary<string, float> GetStats()
    {
        lock (Gate)
        {
            var stats = new Dictionary<string, float> { ["HeftWork"] = workTotal };
            for (int phase = 0; phase < Phases.Length; phase++)
                stats[$"Heft{Phases[phase]}MS"] = (float)(1000 * phaseTotals[phase]);
            Array.Clear(phaseTotals);
            workTotal = 0;
            return stats;
        }
    }

    public override Dictionary<uint, float> GetTopColliders()
    {
        var scores = new Dictionary<uint, float>();
        foreach (var (actor, cost) in Costliest(TopColliderCount))
            if (actor is PrimActor) scores[actor.LocalID] = cost.work;
        return scores;
    }

    internal List<(HeftActor Actor, HeftBodyCost Cost)> Costliest(int count)
    {
        var costs = new HeftBodyCost[count];
        nuint found = 0;
        fixed (HeftBodyCost* first = costs)
            heft_world_get_costliest_bodies(World, first, (nuint)count, (nuint)sizeof(HeftBodyCost), &found);
        var result = new List<(HeftActor, HeftBodyCost)>();
        foreach (HeftBodyCost cost in costs.AsSpan(0, (int)found))
            if (Actors[cost.user_data] is HeftActor actor) result.Add((actor, cost));
        return result;
    }

    internal HeftBodyInspection Inspect(HeftActor actor)
    {
        HeftBodyInspection inspection = default;
        heft_body_inspect(World, actor.Body, &inspection, (nuint)sizeof(HeftBodyInspection));
        return inspection;
    }

    public PhysParameterEntry[] GetParameterList() =>
        Array.ConvertAll(Settings.All, setting => new PhysParameterEntry(setting.Name, setting.Meaning));

    public bool GetPhysicsParameter(string parm, out string value)
    {
        Setting? setting = Settings.Find(parm);
        value = setting?.Text ?? "";
        return setting != null;
    }

    public bool SetPhysicsParameter(string parm, string value, uint localID)
    {
        // The host's notice that it starts or stops calling Simulate, which needs no answer.
        if (parm == "Active") return true;
        if (Settings.Find(parm) == Settings.Pathfinding)
        {
            Log.Warn("Pathfinding is read at start-up, when scripts are compiled. Set it under [Heft], and restart.");
            return false;
        }
        lock (Gate)
        {
            if (Settings.Set(parm, value) is string problem)
            {
                Log.Warn(problem);
                return false;
            }
            SendSettings();
            Check(terrain.Send(World, Settings));
            foreach (HeftActor actor in Actors.All)
            {
                actor.OnSettingsChanged();
                actor.Guide?.Redescribe();
            }
            return true;
        }
    }
}
