using System.Runtime.InteropServices;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// What touches one actor. The library reports beginnings and ends, and the host wants the whole set each time.
/// Only the heartbeat changes the set.
/// </summary>
sealed class Touches(HeftActor actor)
{
    /// <summary>The id that stands for the terrain.</summary>
    public const uint LandId = 0;

    readonly CollisionEventUpdate update = new();
    /// <summary>Ids that the host has not been told of, and ids that nothing holds in the set any more.</summary>
    readonly List<uint> fresh = [], ended = [];
    /// <summary>The touches beyond the first, where several parts of one linkset touch.</summary>
    Dictionary<uint, int>? extra;
    bool hasChanged;
    bool? wantsRepeats;

    [ThreadStatic] static Touches? reporting;

    /// <summary>The set that the host's handlers are being told of on this thread.</summary>
    public static Touches? Reporting => reporting;

    public bool IsListed;

    public int Count => update.Count;

    public bool HasLand { get; private set; }

    /// <summary>Whether the next frame has nothing to tell, unless something begins or ends.</summary>
    public bool IsQuiet => actor.IsRemoved || (!hasChanged && (Count == 0 || wantsRepeats == false));

    /// <summary>The direction in which something has just run into the actor, if it has.</summary>
    public Vector3? ImpactOf(uint id) => fresh.Contains(id) ? -update.m_objCollisionList[id].SurfaceNormal : null;

    public void Begin(uint id, in ContactPoint contact)
    {
        ref ContactPoint entry =
            ref CollectionsMarshal.GetValueRefOrAddDefault(update.m_objCollisionList, id, out bool exists);
        if (!exists)
        {
            entry = contact;
            fresh.Add(id);
            hasChanged = true;
            HasLand |= id == LandId;
        }
        else if (!ended.Remove(id)) CollectionsMarshal.GetValueRefOrAddDefault(extra ??= [], id, out _)++;
    }

    public void End(uint id)
    {
        if (extra != null && extra.Remove(id, out int others))
        {
            if (others > 1) extra[id] = others - 1;
        }
        else if (update.m_objCollisionList.ContainsKey(id))
        {
            ended.Add(id);
            hasChanged = true;
        }
    }

    /// <summary>For a new world, which will report again whatever still touches.</summary>
    public void EndAll()
    {
        extra = null;
        ended.Clear();
        ended.AddRange(update.m_objCollisionList.Keys);
        hasChanged = true;
    }

    /// <summary>The actor's scripts have changed.</summary>
    public void Renew() => (wantsRepeats, hasChanged) = (null, true);

    /// <summary>Drops what has ended. A touch that began in the same frame stays for one report.</summary>
    public void Prepare()
    {
        int kept = 0;
        Span<uint> ids = CollectionsMarshal.AsSpan(ended);
        foreach (uint id in ids)
        {
            if (fresh.Contains(id)) ids[kept++] = id;
            else if (update.m_objCollisionList.Remove(id) && id == LandId) HasLand = false;
        }
        CollectionsMarshal.SetCount(ended, kept);
        hasChanged = kept > 0;
        actor.AmendTouches(update.m_objCollisionList);
    }

    /// <summary>Runs the host's handlers, so the gate must not be held.</summary>
    public void Report()
    {
        try
        {
            bool isHeard = actor.SubscribedEvents() && !actor.IsRemoved;
            wantsRepeats ??= isHeard && actor.WantsRepeatedTouches();
            reporting = this;
            if (isHeard) actor.SendCollisionUpdate(update);
        }
        finally
        {
            reporting = null;
            // The host takes a speed for a new blow each time that it sees one.
            foreach (uint id in fresh)
                CollectionsMarshal.GetValueRefOrAddDefault(update.m_objCollisionList, id, out _).RelativeSpeed = 0;
            fresh.Clear();
        }
    }
}
