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
    const float FurthestEdge = 1, NearEdge = 0.2f;
    /// <summary>As on ubODE, a seat on a ball is at least this far above its centre, or on its very top.</summary>
    const float LowestOnBall = 0.4f;
    /// <summary>A larger ball is ground where its normal has more Z than the second of these.</summary>
    const float LargeBallRadius = 0.8f, TopOfBall = 0.8f;
    /// <summary>How far under a top its edge is looked for: a thin plank's first, then those of round rails.</summary>
    static readonly float[] Depths = [0.004f, 0.01f, 0.03f, 0.1f];
    /// <summary>How far behind and above a click on a side its top is looked for. The last suits thin rails.</summary>
    static readonly float[] Insets = [0.02f, 0.15f, 0.4f, 0.004f], Heights = [0.5f, 1, 2, 4];

    /// <returns>Null if the click is not on the prim.</returns>
    public Seat? Find(Vector3 click)
    {
        if (Cast(camera, click - camera, Vector3.Distance(click, camera) + BeyondClick) is not { } hit) return null;
        if (prim.FormKey.Kind == FormKind.Sphere) return OnBall(hit);
        return hit.Normal.Z switch
        {
            < Underside => default(Seat),
            < Side => AboveSide(hit, Vector3.UnitZ) ?? AboveSide(hit, Along(Vector3.UnitZ, hit.Normal)) ?? default,
            < Level => At(Posture.OnEdge, hit.Pos, hit.Normal, sitter),
            _ => NearestEdge(hit) ?? OnGround(hit.Pos, camera - hit.Pos),
        };
    }

    Seat OnBall(in ContactResult hit)
    {
        float radius = prim.Size.X / 2;
        if (radius > LargeBallRadius && hit.Normal.Z > TopOfBall) return OnGround(hit.Pos, camera - hit.Pos);
        float height = MathF.Min(MathF.Max(hit.Normal.Z * radius, LowestOnBall), radius);
        Vector3 outward = Flat(hit.Normal.Z > Level ? camera - hit.Pos : hit.Normal);
        Vector3 place = Flat(hit.Normal) * MathF.Sqrt(radius * radius - height * height) + Vector3.UnitZ * height;
        return At(Posture.OnEdge, prim.Position + place, outward, sitter);
    }

    /// <param name="up">Straight up, or up a side that leans.</param>
    Seat? AboveSide(in ContactResult side, Vector3 up)
    {
        Vector3 outward = Flat(side.Normal);
        foreach (float inset in Insets)
            foreach (float height in Heights)
                if (Cast(side.Pos - outward * inset + up * height, -up, height) is { Normal.Z: > Top } top)
                    return OnEdge(top.Pos, outward);
        return null;
    }

    Seat? NearestEdge(in ContactResult top)
    {
        foreach (float depth in Depths)
            if (NearestEdge(top, depth) is { } seat) return seat;
        return null;
    }

    /// <summary>Looks back at the click from four sides, under the surface, the camera's side first.</summary>
    Seat? NearestEdge(in ContactResult top, float depth)
    {
        Vector3 toCamera = Flat(camera - top.Pos), across = Vector3.Cross(Vector3.UnitZ, toCamera);
        ContactResult? nearest = null;
        foreach (Vector3 way in new[] { toCamera, across, -across, -toCamera })
        {
            Vector3 along = Along(way, top.Normal);
            Vector3 from = top.Pos + along * FurthestEdge - top.Normal * depth;
            if (Cast(from, -along, FurthestEdge) is { Normal.Z: < Side } edge && edge.Depth > (nearest?.Depth ?? 0)) nearest = edge;
            if (nearest?.Depth > FurthestEdge - NearEdge) break;
        }
        return nearest is { } found ? OnEdge(found.Pos, found.Normal) : null;
    }

    Seat OnEdge(Vector3 edge, Vector3 outward) => At(Posture.OnEdge, edge, outward, new(sitter.X / 2, 0, sitter.Z));

    Seat OnGround(Vector3 point, Vector3 forward) =>
        At(Posture.OnGround, point, forward, new(-sitter.X, 0, 1.6f * sitter.Z));

    static Vector3 Along(Vector3 way, Vector3 normal) => (way - normal * Vector3.Dot(way, normal)).Normalized();

    static Seat At(Posture posture, Vector3 point, Vector3 forward, Vector3 offset)
    {
        Quaternion facing = Quaternion.CreateFromAxisAngle(Vector3.UnitZ, MathF.Atan2(forward.Y, forward.X));
        return new(posture, point + offset * facing, facing);
    }

    static Vector3 Flat(Vector3 v) => v.X == 0 && v.Y == 0 ? Vector3.UnitX : new Vector3(v.X, v.Y, 0).Normalized();

    ContactResult? Cast(Vector3 from, Vector3 direction, float length) =>
        prim.Scene.RaycastActor(prim, from, direction, length, 1, RayFilterFlags.BackFaceCull) is [var hit] ? hit : null;
}
