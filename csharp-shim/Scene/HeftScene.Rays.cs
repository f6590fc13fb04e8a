using System.Diagnostics;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

// Rays are answered at once, on the caller's thread, also during a step.
unsafe partial class HeftScene
{
    const int MaxHits = 256;
    const float MaxRayLength = 2 * Ceiling;
    const RayFilterFlags Solids =
        RayFilterFlags.PrimsNonPhantomAgents | RayFilterFlags.land | RayFilterFlags.BackFaceCull;
    /// <summary>A ray is over too soon to time each. One in this many, at random, stands for them all.</summary>
    const int RaysPerSample = 64;

    /// <summary>By the prim whose script casts them. The region stands for cameras and the host's own.</summary>
    readonly Timesheet<object> rayCosts = new("Rays", payer => payer as SceneObjectPart);

    public override bool SupportsRayCast() => true;

    public override bool SupportsRaycastWorldFiltered() => true;

    /// <summary>The camera's ray. It stops at solid prims only, and the callback always runs.</summary>
    public override void RaycastWorld(Vector3 position, Vector3 direction, float length, RaycastCallback retMethod)
    {
        HeftWorldHit hit = default;
        HeftQueryFilter filter = Filter(RayFilterFlags.PrimsNonPhantom | RayFilterFlags.BackFaceCull);
        if (Aim(position, direction, length, out HeftRay ray))
        {
            long? start = SampleRay();
            heft_world_cast_ray(World, &ray, &filter, &hit, (nuint)sizeof(HeftWorldHit));
            ChargeRay(start);
        }
        if (hit.found != 0)
            retMethod?.Invoke(true, hit.point, Actors.IdOf(hit.part.user_data), hit.distance, hit.normal);
        else retMethod?.Invoke(false, Vector3.Zero, 0, float.MaxValue, Vector3.Zero);
    }

    public override void RaycastWorld(
        Vector3 position, Vector3 direction, float length, int Count, RayCallback retMethod) =>
        retMethod?.Invoke(RaycastWorld(position, direction, length, Count));

    public override List<ContactResult> RaycastWorld(Vector3 position, Vector3 direction, float length, int Count) =>
        Cast(position, direction, length, Count, Solids, null);

    public override object RaycastWorld(
        Vector3 position, Vector3 direction, float length, int Count, RayFilterFlags filter) =>
        Cast(position, direction, length, Count, filter, null);

    public override List<ContactResult> RaycastActor(
        PhysicsActor actor, Vector3 position, Vector3 direction, float length, int Count, RayFilterFlags flags) =>
        actor is HeftActor target
            ? Cast(position, direction, length, Count, flags | RayFilterFlags.AllButLand, target)
            : [];

    List<ContactResult> Cast(
        Vector3 position, Vector3 direction, float length, int count, RayFilterFlags flags, HeftActor? only)
    {
        if (!Aim(position, direction, length, out HeftRay ray)) return [];
        HeftQueryFilter filter = Filter(flags);
        if (only != null && (filter.only = only.Body).id == 0) return [];
        count = flags.HasFlag(RayFilterFlags.ClosestHit) ? 1 : Math.Clamp(count, 1, MaxHits);
        // The body of a linkset has other parts, which may come first.
        int capacity = only == null ? count : MaxHits;
        HeftWorldHit* hits = stackalloc HeftWorldHit[capacity];
        nuint found = 0;
        long? start = SampleRay();
        heft_world_cast_ray_all(World, &ray, &filter, hits, (nuint)capacity, (nuint)sizeof(HeftWorldHit), &found);
        ChargeRay(start);
        var results = new List<ContactResult>((int)found);
        foreach (ref readonly HeftWorldHit hit in new ReadOnlySpan<HeftWorldHit>(hits, (int)found))
        {
            uint id = Actors.IdOf(hit.part.user_data);
            if (results.Count < count && (only == null || id == only.LocalID))
                results.Add(new ContactResult
                {
                    Pos = hit.point,
                    Normal = hit.normal,
                    Depth = hit.distance,
                    ConsumerID = id,
                });
        }
        return results;
    }

    static long? SampleRay() => Random.Shared.Next(RaysPerSample) == 0 ? Stopwatch.GetTimestamp() : null;

    void ChargeRay(long? start)
    {
        if (start == null) return;
        TimeSpan time = Stopwatch.GetElapsedTime(start.Value) * RaysPerSample;
        rayCosts.Charge((object?)Host.CallingPart() ?? this, time, DateTime.UtcNow);
    }

    /// <summary>Makes the ray, if the values allow one, and lets it see all edits so far.</summary>
    bool Aim(Vector3 from, Vector3 direction, float length, out HeftRay ray)
    {
        ray = default;
        double x = direction.X, y = direction.Y, z = direction.Z;
        double scale = Math.Min(length, MaxRayLength) / Math.Sqrt(x * x + y * y + z * z);
        if (!(scale > 0 && double.IsFinite(scale) && from.LengthSquared() < Sane.MaxCoordinate * Sane.MaxCoordinate))
            return false;
        ray.start = from;
        ray.end = new() { x = from.X + x * scale, y = from.Y + y * scale, z = from.Z + z * scale };
        if (queue.Count > 0 && !isStepping) lock (Gate) Flush();
        return true;
    }

    static HeftQueryFilter Filter(RayFilterFlags flags)
    {
        HeftQueryFilter filter = Defaults.Query;
        filter.mask = (uint)(flags & (RayFilterFlags.AllButLand | RayFilterFlags.land));
        filter.sensors = (flags & RayFilterFlags.volumedtc) != 0 ? 1u : 0;
        filter.back_faces = (flags & RayFilterFlags.BackFaceCull) == 0 ? 1u : 0;
        return filter;
    }
}
