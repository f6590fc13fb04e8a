using OpenSim.Framework;
using OpenSim.Region.PhysicsModule.ubODEMeshing;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>What to make of a form's triangles.</summary>
enum Build { Surface, Hull, Pieces }

/// <summary>Makes native shapes of unit size. Any thread may call it.</summary>
static unsafe class Mesher
{
    /// <summary>The host's highest level of detail, which ubODE uses too.</summary>
    const float Detail = 32;
    /// <summary>The mesher frees a released mesh on the seventh sweep.</summary>
    const int Sweeps = 7;
    /// <summary>
    /// A sculpt map has at most a few hundred pixels a side, and decoding a huge one would take seconds.
    /// </summary>
    const int MaxSculptBytes = 4 << 20;

    /// <exception cref="InvalidDataException">With the reason, for the log.</exception>
    public static HeftShape Make(in FormKey key, Build build, byte[]? asset) => key.Kind switch
    {
        FormKind.Box or FormKind.Sphere or FormKind.Cylinder => Shapes.Unit(key.Kind),
        FormKind.Extruded => Triangulate(key.Extrusion.ToShape(), build),
        _ when asset is not { Length: > 0 } => throw new InvalidDataException("the asset is missing"),
        FormKind.MeshAsset => Shapes.FromMeshAsset(asset, build, key),
        _ when asset.Length > MaxSculptBytes => throw new InvalidDataException("the sculpt map is too large"),
        _ => Triangulate(new PrimitiveBaseShape
        {
            SculptEntry = true,
            SculptTexture = key.Asset,
            SculptType = key.SculptType,
            SculptData = asset,
        }, build),
    };

    // Always ubODE's mesher, whichever one the server runs, so that the geometry is what today's content expects.
    // A new one each time, because its cache confuses shapes whose hashes collide.
    static HeftShape Triangulate(PrimitiveBaseShape shape, Build build)
    {
        var mesher = new ubMeshmerizer { doMeshFileCache = false };
        IMesh mesh = mesher.CreateMesh(
            "a prim", shape, Vector3.One, Detail, isPhysical: true, convex: false, forOde: true)
            ?? throw new InvalidDataException("it gives no triangles");
        try
        {
            mesh.getVertexListAsPtrToFloatArray(out nint vertices, out _, out int vertexCount);
            mesh.getIndexListAsPtrToIntArray(out nint indices, out _, out int indexCount);
            return Shapes.FromTriangles(
                (HeftVec3*)vertices, (nuint)vertexCount, (uint*)indices, (nuint)indexCount / 3, build);
        }
        finally
        {
            mesh.releasePinned();
            for (int i = 0; i < Sweeps; i++) mesher.ExpireReleaseMeshs();
        }
    }
}
