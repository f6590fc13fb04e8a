namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>The categories of the library's filters, and which of them meet.</summary>
static class Layer
{
    // The same bits as RayFilterFlags, so that a ray's flags are its mask.
    public const uint Land = (uint)RayFilterFlags.land;
    public const uint Avatar = (uint)RayFilterFlags.agent;
    public const uint Static = (uint)RayFilterFlags.nonphysical;
    public const uint Physical = (uint)RayFilterFlags.physical;
    public const uint Phantom = (uint)RayFilterFlags.phantom;
    public const uint Detector = (uint)RayFilterFlags.volumedtc;

    const uint Solids = Avatar | Static | Physical;

    public static HeftFilter ForLand => new() { category = Land, mask = Avatar | Physical | Phantom };

    public static HeftFilter ForAvatar => new() { category = Avatar, mask = Land | Solids | Detector };

    public static HeftFilter ForPrim(bool physical, bool phantom, bool detector) =>
        detector ? new() { category = Detector, mask = Solids }
        : phantom ? new() { category = Phantom, mask = Land }
        : new() { category = physical ? Physical : Static, mask = Land | Solids | Detector };
}
