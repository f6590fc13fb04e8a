namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>The two shapes that a prim has with <c>Content = ubODE</c> and with <c>Content = BulletSim</c>.</summary>
sealed unsafe class ShapePair(FormKey onUbOde, FormKey onBulletSim, byte[]? asset) : IDisposable
{
    /// <summary>About half an avatar's width, in metres. Less room than for a ball of this radius is none.</summary>
    const float Clearance = 0.25f;
    const int MostSamplesAlongASide = 32;

    readonly Lazy<Built> filled = new(() => Make(onUbOde, asset)), open = new(() => Make(onBulletSim, asset));
    readonly Dictionary<Vector3, bool> hasRoomBySize = [];

    sealed record Built(HeftShape Shape, string? Problem);

    /// <summary>Null, or why there is no shape.</summary>
    public string? ProblemOf(bool asBulletSim) => (asBulletSim ? open : filled).Value.Problem;

    /// <summary>Whether some point within ubODE's shape is well clear of BulletSim's.</summary>
    public bool HasRoomOnlyOnBulletSim(Vector3 size)
    {
        if (onUbOde == onBulletSim || (filled.Value.Problem ?? open.Value.Problem) != null) return false;
        if (!hasRoomBySize.TryGetValue(size, out bool hasRoom)) hasRoomBySize[size] = hasRoom = FindsRoom(size);
        return hasRoom;
    }

    public void Dispose()
    {
        foreach (Lazy<Built> built in new[] { filled, open })
            if (built is { IsValueCreated: true, Value.Problem: null }) heft_shape_destroy(built.Value.Shape);
    }

    static Built Make(FormKey key, byte[]? asset)
    {
        try
        {
            return new(Mesher.Make(key, key.IsHull ? Build.Hull : Build.Surface, asset), null);
        }
        catch (Exception problem)
        {
            return new(default, problem.Message);
        }
    }

    bool FindsRoom(Vector3 size)
    {
        HeftPlaced lump = new() { pose = HeftPose.Of(Vector3.Zero, Quaternion.Identity) }, walls = lump, ball = lump;
        // A size that the library refuses leaves a null shape, which contains nothing.
        heft_shape_scaled(filled.Value.Shape, size, &lump.shape);
        heft_shape_scaled(open.Value.Shape, size, &walls.shape);
        heft_shape_sphere(Clearance, &ball.shape);
        uint inLump = 0, meetsWalls = 1;
        foreach (Vector3 point in Grid(size))
        {
            heft_shape_contains_point(&lump, ball.pose.position = point, &inLump);
            if (inLump != 0) heft_shape_overlap(&ball, &walls, &meetsWalls);
            if (meetsWalls == 0) break;
        }
        foreach (HeftPlaced placed in new[] { lump, walls, ball }) heft_shape_destroy(placed.shape);
        return meetsWalls == 0;
    }

    static IEnumerable<Vector3> Grid(Vector3 size)
    {
        static IEnumerable<float> Along(float side)
        {
            int count = (int)Math.Clamp(MathF.Ceiling(side / Clearance), 1, MostSamplesAlongASide);
            return Enumerable.Range(0, count).Select(i => side * ((i + 0.5f) / count - 0.5f));
        }
        return from z in Along(size.Z) from y in Along(size.Y) from x in Along(size.X) select new Vector3(x, y, z);
    }
}
