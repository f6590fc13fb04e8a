namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>How an avatar sits. The numbers are the host's.</summary>
enum Posture { NoSurface = 0, OnEdge = 1, OnGround = 3 }

/// <summary>Where an avatar sits, in the region's frame.</summary>
readonly record struct Seat(Posture Posture, Vector3 Position, Quaternion Facing);

/// <summary>Finds a seat on a prim that has no sit target, by rays against that prim alone.</summary>
/// <param name="sitter">From the seat to the avatar's centre, with X the way that it faces.</param>
readonly struct SeatFinder(PrimActor prim, Vector3 camera, Vector3 sitter)
{
    /// <summary>Bounds on a normal's Z: an underside, a side, a top that will do, and a level one.</summary>
    const float Underside = -0.4f, Side = 0.5f, Top = 0.7f, Level = 0.866f;
    /// <summary>A click may be short of the physical shape by this much.</summary>
    const float BeyondClick = 30;
    const float FurthestEdge = 1, NearEdge = 0.2f, BelowSurface = 0.01f;
    /// <summary>How far behind and above a click on a side its top is looked for.</summary>
    static readonly float[] Insets = [0.02f, 0.15f, 0.4f], Heights = [0.5f, 1, 2, 4];

    /// <returns>Null if the click is not on the prim.</returns>
    public Seat? Find(Vector3 click)
    {
        if (Cast(camera, click - camera, Vector3.Distance(click, camera) + BeyondClick) is not { } hit) return null;
        return hit.Normal.Z switch
        {
            < Underside => default(Seat),
            < Side => AboveSide(hit),
            < Level => At(Posture.OnEdge, hit.Pos, hit.Normal, sitter),
            _ => NearestEdge(hit) ?? At(Posture.OnGround, hit.Pos, camera - hit.Pos, new(-sitter.X, 0, 1.6f * sitter.Z)),
        };
    }

    Seat AboveSide(in ContactResult side)
    {
        Vector3 outward = Flat(side.Normal);
        foreach (float inset in Insets)
            foreach (float height in Heights)
                if (Cast(side.Pos - outward * inset + Vector3.UnitZ * height, -Vector3.UnitZ, height) is { Normal.Z: > Top } top)
                    return OnEdge(top.Pos, outward);
        return default;
    }

    /// <summary>Looks back at the click from four sides, just under the surface, the camera's side first.</summary>
    Seat? NearestEdge(in ContactResult top)
    {
        Vector3 toCamera = Flat(camera - top.Pos), across = Vector3.Cross(Vector3.UnitZ, toCamera);
        ContactResult? nearest = null;
        foreach (Vector3 way in new[] { toCamera, across, -across, -toCamera })
        {
            Vector3 along = Vector3.Normalize(way - top.Normal * Vector3.Dot(way, top.Normal));
            Vector3 from = top.Pos + along * FurthestEdge - top.Normal * BelowSurface;
            if (Cast(from, -along, FurthestEdge) is { Normal.Z: < Side } edge && edge.Depth > (nearest?.Depth ?? 0)) nearest = edge;
            if (nearest?.Depth > FurthestEdge - NearEdge) break;
        }
        return nearest is { } found ? OnEdge(found.Pos, found.Normal) : null;
    }

    Seat OnEdge(Vector3 edge, Vector3 outward) => At(Posture.OnEdge, edge, outward, new(sitter.X / 2, 0, sitter.Z));

    static Seat At(Posture posture, Vector3 point, Vector3 forward, Vector3 offset)
    {
        Quaternion facing = Quaternion.CreateFromAxisAngle(Vector3.UnitZ, MathF.Atan2(forward.Y, forward.X));
        return new(posture, point + offset * facing, facing);
    }

    static Vector3 Flat(Vector3 v) => v.X == 0 && v.Y == 0 ? Vector3.UnitX : Vector3.Normalize(new(v.X, v.Y, 0));

    ContactResult? Cast(Vector3 from, Vector3 direction, float length) =>
        prim.Scene.RaycastActor(prim, from, direction, length, 1, RayFilterFlags.BackFaceCull) is [var hit] ? hit : null;
}
