using OpenMetaverse;
using OpenSim.Framework;

namespace OpenSim.Region.PhysicsModule.Heft;

enum FormKind : byte { Box, Sphere, Cylinder, Extruded, Sculpt, MeshAsset }

/// <summary>All that decides a prim's geometry but its size, by value: the host edits its own shape in place.</summary>
/// <remarks>A mesh that <c>IsVisual</c> takes what viewers draw if it has no physics mesh.</remarks>
readonly record struct FormKey(
    FormKind Kind, bool IsHull = false, Extrusion Extrusion = default, UUID Asset = default, byte SculptType = 0,
    bool IsVisual = false)
{
    public bool IsMirrored => (SculptType & (int)OpenMetaverse.SculptType.Mirror) != 0;

    public bool IsInverted => (SculptType & (int)OpenMetaverse.SculptType.Invert) != 0;

    public bool IsFromAsset => Kind is FormKind.Sculpt or FormKind.MeshAsset;

    /// <summary>Whether one shape serves for static and for physical prims.</summary>
    public bool IsConvex => IsHull || Kind <= FormKind.Cylinder;

    public static FormKey Of(PrimitiveBaseShape shape, Vector3 size, byte shapeType, Settings settings) =>
        Of(shape, size, shapeType, settings, asBulletSim: settings.Content.Value == "BulletSim");

    /// <summary>BulletSim ignores the convex shape type, and falls back to a mesh's visual levels of detail.</summary>
    public static FormKey Of(
        PrimitiveBaseShape shape, Vector3 size, byte shapeType, Settings settings, bool asBulletSim)
    {
        bool wantsHull = shapeType == (byte)PhysShapeType.convex && !asBulletSim;
        if (shape.SculptEntry)
        {
            return (shape.SculptType & 7) == (int)OpenMetaverse.SculptType.Mesh
                ? new(FormKind.MeshAsset, wantsHull, Asset: shape.SculptTexture, SculptType: shape.SculptType,
                    IsVisual: asBulletSim)
                : new(FormKind.Sculpt, wantsHull && settings.ConvexSculpts, Asset: shape.SculptTexture,
                    SculptType: shape.SculptType);
        }
        var extrusion = Extrusion.Of(shape);
        if (wantsHull) extrusion = extrusion with { Hollow = 0 };
        if (extrusion.IsPlain)
        {
            if (extrusion.IsStraight && extrusion.Profile == ProfileShape.Square) return new(FormKind.Box);
            if (extrusion.IsStraight && extrusion.Profile == ProfileShape.Circle) return new(FormKind.Cylinder);
            if (extrusion.IsBall && Nearly(size.X, size.Y) && Nearly(size.X, size.Z)) return new(FormKind.Sphere);
        }
        return new(FormKind.Extruded, extrusion.HasNoDents || (wantsHull && settings.ConvexPrims), extrusion);
    }

    /// <summary>
    /// The size to build at, so that a rounding error in a script does not cost a prim its exact shape.
    /// </summary>
    public Vector3 Evened(Vector3 size) => Kind switch
    {
        FormKind.Sphere => new(size.X, size.X, size.X),
        FormKind.Cylinder when Nearly(size.X, size.Y) => new(size.X, size.X, size.Z),
        _ => size,
    };

    public override string ToString() => (IsHull ? "convex " : "") + Kind switch
    {
        FormKind.Extruded => "prim",
        FormKind.Sculpt => $"sculpt {Asset}",
        FormKind.MeshAsset => $"mesh {Asset}",
        _ => "exact " + Kind.ToString().ToLowerInvariant(),
    };

    static bool Nearly(float a, float b) => MathF.Abs(a - b) <= 1e-4f * a;
}
