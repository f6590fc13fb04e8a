namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// Finds an actor from the user data that the library hands back. A slot is an index under a generation, since events
/// about a removed actor can arrive after its index is in use again. Reading needs no lock.
/// </summary>
sealed class ActorTable
{
    const int IndexBits = 22;
    const uint IndexMask = (1 << IndexBits) - 1;

    readonly Stack<uint> free = [];
    HeftActor?[] actors = new HeftActor?[256];
    // Index 0 stays empty, for the terrain.
    uint used = 1;

    public HeftActor? this[ulong userData]
    {
        get
        {
            HeftActor?[] all = actors;
            uint index = (uint)userData & IndexMask;
            return index < all.Length && all[index] is { } actor && actor.Slot == (uint)userData ? actor : null;
        }
    }

    public IEnumerable<HeftActor> All => actors.OfType<HeftActor>();

    public void Add(HeftActor actor)
    {
        if (free.TryPop(out uint old)) actor.Slot = old + (1 << IndexBits);
        else if (used <= IndexMask) actor.Slot = used++;
        else throw new InvalidOperationException($"a region holds at most {IndexMask} prims and avatars");
        if (used > actors.Length) Array.Resize(ref actors, 2 * actors.Length);
        actors[actor.Slot & IndexMask] = actor;
    }

    public void Remove(HeftActor actor)
    {
        actors[actor.Slot & IndexMask] = null;
        free.Push(actor.Slot);
        actor.Slot = 0;
    }

    /// <summary>Gives an actor the next generation of its slot, so that events under the old one pass it by.</summary>
    public void Renumber(HeftActor actor) => actor.Slot += 1 << IndexBits;
}
