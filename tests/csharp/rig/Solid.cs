namespace Heft.Tests.Rig;

/// <summary>The exact geometry of a plain box, sphere or cylinder, against which engines are judged.</summary>
readonly record struct Solid(Shape Shape, Vector3 Half, Vector3 Centre, Quaternion Rotation)
{
    public Solid(Prim prim) : this(prim.Shape, prim.Size / 2, prim.Position, prim.Rotation) { }

    public float Reach => Half.Length();

    /// <summary>Negative inside.</summary>
    public float SignedDistance(Vector3 point)
    {
        Vector3 p = (point - Centre) * Quaternion.Conjugate(Rotation);
        if (Shape == Shape.Sphere) return p.Length() - Half.X;
        Vector3 d = Shape == Shape.Cylinder
            ? new(Level(p).Length() - Half.X, float.MinValue, Abs(p.Z) - Half.Z)
            : new(Abs(p.X) - Half.X, Abs(p.Y) - Half.Y, Abs(p.Z) - Half.Z);
        return Vector3.Max(d, Vector3.Zero).Length() + Min(0, Max(d.X, Max(d.Y, d.Z)));
    }

    /// <summary>For each solid, a lower bound on its deepest overlap with another.</summary>
    public static float[] Overlaps(IEnumerable<Prim> prims)
    {
        Solid[] s = prims.Select(p => new Solid(p)).OrderBy(p => p.Centre.X).ToArray();
        float widest = 2 * s.Max(p => p.Reach);
        var depth = new float[s.Length];
        for (int i = 0; i < s.Length; i++)
            for (int j = i + 1; j < s.Length && s[j].Centre.X - s[i].Centre.X < widest; j++)
            {
                if (Distance(s[i].Centre, s[j].Centre) > s[i].Reach + s[j].Reach) continue;
                float d = Max(s[i].DepthIn(s[j]), s[j].DepthIn(s[i]));
                (depth[i], depth[j]) = (Max(depth[i], d), Max(depth[j], d));
            }
        return depth;
    }

    /// <summary>A lower bound on the overlap, from the inscribed sphere and 26 points of the surface.</summary>
    public float DepthIn(Solid other)
    {
        float depth = Min(Half.X, Min(Half.Y, Half.Z)) - other.SignedDistance(Centre);
        for (int i = 0; i < 27 && Shape != Shape.Sphere; i++)
        {
            var p = new Vector3(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
            if (Shape == Shape.Cylinder && p.X * p.Y != 0) p = new Vector3(p.X / Sqrt(2), p.Y / Sqrt(2), p.Z);
            depth = Max(depth, -other.SignedDistance(Centre + p * Half * Rotation));
        }
        return depth;
    }

    /// <summary>
    /// How far along a unit direction a ray enters, with the solid grown by a margin. Infinity for a miss.
    /// </summary>
    public float Entry(Vector3 origin, Vector3 direction, float margin)
    {
        Quaternion back = Quaternion.Conjugate(Rotation);
        Vector3 o = (origin - Centre) * back, d = direction * back, h = Half + Cube(margin);
        float near = 0, far = float.PositiveInfinity;

        void Clip(float a, float b) => (near, far) = (Max(near, Min(a, b)), Min(far, Max(a, b)));
        void Slab(float from, float along, float half) => Clip((-half - from) / along, (half - from) / along);
        void Ball(Vector3 from, Vector3 along)
        {
            float closest = -Vector3.Dot(from, along) / along.LengthSquared();
            float chord = Sqrt((h.X * h.X - (from + along * closest).LengthSquared()) / along.LengthSquared());
            Clip(closest - chord, closest + chord); // NaN for a miss
        }

        if (Shape == Shape.Sphere) Ball(o, d);
        else if (Shape == Shape.Cylinder) { Ball(Level(o), Level(d)); Slab(o.Z, d.Z, h.Z); }
        else { Slab(o.X, d.X, h.X); Slab(o.Y, d.Y, h.Y); Slab(o.Z, d.Z, h.Z); }
        return near <= far ? near : float.PositiveInfinity;
    }
}
