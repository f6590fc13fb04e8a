namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>Scripts can send any float. What is not finite is ignored, and what is absurd is clamped.</summary>
static class Sane
{
    /// <summary>Beyond any region, and well within the library's range.</summary>
    public const float MaxCoordinate = 1e6f;

    public static bool IsFinite(Vector3 v) => float.IsFinite(v.X) && float.IsFinite(v.Y) && float.IsFinite(v.Z);

    /// <summary>The rotation at unit length, or null if it has none. One that is near enough keeps its bits.</summary>
    public static Quaternion? Unit(Quaternion q)
    {
        double length = Math.Sqrt((double)q.X * q.X + (double)q.Y * q.Y + (double)q.Z * q.Z + (double)q.W * q.W);
        if (length == 0 || !double.IsFinite(length)) return null;
        if (Math.Abs(length - 1) < 1e-5) return q;
        return new Quaternion(
            (float)(q.X / length), (float)(q.Y / length), (float)(q.Z / length), (float)(q.W / length));
    }

    /// <summary>The same direction, at no more than the given length.</summary>
    public static Vector3 Shortened(Vector3 v, float limit)
    {
        double squared = (double)v.X * v.X + (double)v.Y * v.Y + (double)v.Z * v.Z;
        if (squared <= (double)limit * limit) return v;
        double scale = limit / Math.Sqrt(squared);
        return new Vector3((float)(v.X * scale), (float)(v.Y * scale), (float)(v.Z * scale));
    }

    public static Vector3 Clamped(Vector3 v, float min, float max) =>
        new(Math.Clamp(v.X, min, max), Math.Clamp(v.Y, min, max), Math.Clamp(v.Z, min, max));

    public static Vector3 Place(Vector3 v) => Clamped(v, -MaxCoordinate, MaxCoordinate);
}
