namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// Finds an actor from the user data that the library hands back. A slot is an index under a generation, since events
/// about a removed actor can arrive after its index is in use again. Reading needs no lock.
/// </summary>
sealed class ActorTable
{
    /// <summary>Set in user data whose upper half is not the actor's own id, but its root's.</summary>
    public const uint ChildBit = 1u << 31;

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
            return index < all.Length && all[index] is { } actor && actor.Slot == ((uint)userData & ~ChildBit)
                ? actor
                : null;
        }
    }

    /// <summary>
    /// The actor's own id, or zero for the terrain. Most rays are spared the cache miss of finding the actor.
    /// </summary>
    public uint IdOf(ulong userData) =>
        (userData & ChildBit) != 0 && this[userData] is { } child ? child.LocalID : (uint)(userData >> 32);

    public IEnumerable<HeftActor> All => actors.OfType<HeftActor>();

    public void Add(HeftActor actor)
    {
        if (free.TryPop(out uint old)) actor.Slot = NextGeneration(old);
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
    public void Renumber(HeftActor actor) => actor.Slot = NextGeneration(actor.Slot);

    static uint NextGeneration(uint slot) => (slot + (1 << IndexBits)) & ~ChildBit;
}
