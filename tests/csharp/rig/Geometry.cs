global using static Heft.Tests.Rig.Geometry;

namespace Heft.Tests.Rig;

/// <summary>Small vector arithmetic.</summary>
static class Geometry
{
    public const float Gravity = 9.8f;

    public static Vector3 Up(float z) => new(0, 0, z);
    public static Vector3 Cube(float side) => new(side, side, side);
    public static Vector3 Level(Vector3 v) => new(v.X, v.Y, 0);
    public static float Distance(Vector3 a, Vector3 b) => (a - b).Length();
    public static Quaternion Roll(float angle) => Quaternion.CreateFromAxisAngle(Vector3.UnitX, angle);
    public static Quaternion Pitch(float angle) => Quaternion.CreateFromAxisAngle(Vector3.UnitY, angle);
    public static Quaternion Yaw(float angle) => Quaternion.CreateFromAxisAngle(Vector3.UnitZ, angle);
    public static bool Finite(Vector3 v) => float.IsFinite(v.X + v.Y + v.Z);

    /// <summary>The largest value; NaN if any is NaN, which LINQ's Max would hide.</summary>
    public static float Worst<T>(this IEnumerable<T> items, Func<T, float> value) =>
        items.Aggregate(0f, (worst, item) => Max(worst, value(item)));

    public static double Percent<T>(this IEnumerable<T> items, Func<T, bool> test) =>
        100.0 * items.Count(test) / items.Count();

    /// <summary>Place number i of a square grid of the given count, around the origin.</summary>
    public static Vector3 GridPlace(int i, int count, float spacing)
    {
        int side = (int)Ceiling(Sqrt(count));
        return new Vector3(i % side - (side - 1) / 2f, i / side - (side - 1) / 2f, 0) * spacing;
    }
}
