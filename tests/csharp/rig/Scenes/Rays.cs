namespace Heft.Tests.Rig;

/// <summary>
/// Batches of camera rays in a built-up region, checked against exact answers. This overload answers by callback; the
/// one behind llCastRay blocks, on ubODE until the next frame.
/// </summary>
sealed class Rays() : SpeedScene("rays", 11, 110)
{
    const float Margin = 0.05f; // for faceted cylinders and collision margins

    sealed class Ray(Vector3 from, Vector3 direction, float length)
    {
        public readonly Vector3 From = from, Direction = direction;
        public readonly float Length = length;
        public volatile bool Answered;
        public Vector3 Point;
        public uint Id;

        public void Answer(bool hit, Vector3 point, uint id, float distance, Vector3 normal) =>
            (Point, Id, Answered) = (point, hit ? id : 0, true);
    }

    readonly Dictionary<uint, Solid> solids = [];
    readonly List<Ray> rays = [];
    int batch, late;

    protected override string? Unsupported() =>
        Region.Physics.SupportsRayCast() ? null : "the engine offers no ray cast";

    protected override void Build()
    {
        var scenery = new Scenery(Dice, plain: true);
        for (int i = 0; i < Scaled(5000); i++)
        {
            Prim prim = scenery.Add(Region, Ground.Anywhere(Dice));
            solids[prim.Id] = new Solid(prim);
        }
        batch = Scaled(500);
        DrawBatch();
    }

    // Both ends lie above the terrain, which engines differ about including.
    void DrawBatch()
    {
        for (int i = 0; i < batch; i++)
        {
            Vector3 from = Ground.Anywhere(Dice) + Up(Dice.Range(1, Scenery.Top));
            Vector3 span = Vector3.UnitX * Yaw(Dice.Range(0, Tau)) * Dice.Range(5,
                60) + Up(Ground.Base + Dice.Range(1, 10) - from.Z);
            rays.Add(new Ray(from, Vector3.Normalize(span), span.Length()));
        }
    }

    protected override void Drive(int frame)
    {
        for (int i = frame * batch; i < rays.Count; i++)
            Region.Physics.RaycastWorld(rays[i].From, rays[i].Direction, rays[i].Length, rays[i].Answer);
    }

    protected override void Observe(int frame)
    {
        if (frame >= WarmUp) late += rays.Skip(frame * batch).Count(r => !r.Answered);
        if (frame < Frames - 1) DrawBatch();
    }

    protected override void Judge()
    {
        Solid[] all = [.. solids.Values];
        var sample = rays.Where((_, i) => i % Math.Max(1, rays.Count / 6000) == 0)
            .Select(ray => (Ray: ray, Due: ExactHit(ray, all)))
            .Where(s => s.Due.Earliest > 0).ToList(); // engines differ about rays that start inside a prim
        AtMost("unanswered after their frame", 100.0 * late / rays.Count, 0, "%");
        AtMost("hits wrong", sample.Where(s => s.Due.Earliest <= s.Ray.Length).Percent(s => !Right(s.Ray, s.Due)), 0.1,
            "%");
        AtMost("misses called hits", sample.Where(s => s.Due.Earliest > s.Ray.Length).Percent(s => s.Ray.Id != 0), 0,
            "%");
        Note("rays checked", sample.Count);
    }

    // A hit must lie between where the ray meets the grown prims and where it meets the shrunken ones.
    static (float Earliest, float Latest) ExactHit(Ray ray, Solid[] all)
    {
        float earliest = float.PositiveInfinity, latest = float.PositiveInfinity;
        foreach (Solid solid in all)
        {
            if (Vector3.Cross(solid.Centre - ray.From, ray.Direction).Length() > solid.Reach + 2 * Margin) continue;
            earliest = Min(earliest, solid.Entry(ray.From, ray.Direction, Margin));
            latest = Min(latest, solid.Entry(ray.From, ray.Direction, -Margin));
        }
        return (earliest, latest);
    }

    bool Right(Ray ray, (float Earliest, float Latest) due)
    {
        if (!solids.TryGetValue(ray.Id, out Solid named)) return due.Latest > ray.Length; // only a graze may be missed
        float distance = Vector3.Dot(ray.Point - ray.From, ray.Direction);
        return distance >= due.Earliest && distance <= Min(due.Latest, ray.Length + Margin)
            && Distance(ray.Point, ray.From + ray.Direction * distance) < Margin
                && Abs(named.SignedDistance(ray.Point)) < 2 * Margin;
    }
}
