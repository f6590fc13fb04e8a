using System.IO.Compression;
using OpenMetaverse;
using OpenMetaverse.StructuredData;
using OpenSim.Framework;

namespace Heft.Tests;

/// <summary>Prim shapes and mesh assets to test with.</summary>
static class Models
{
    public static PrimitiveBaseShape Box() => PrimitiveBaseShape.CreateBox();

    public static PrimitiveBaseShape Ball() => Classic(ProfileShape.HalfCircle, Extrusion.Curve1);

    public static PrimitiveBaseShape Classic(
        ProfileShape profile, Extrusion path, Action<PrimitiveBaseShape>? change = null)
    {
        PrimitiveBaseShape shape = Box();
        (shape.ProfileShape, shape.PathCurve) = (profile, (byte)path);
        if (path == Extrusion.Curve1 && profile != ProfileShape.HalfCircle) shape.PathScaleY = 175;
        change?.Invoke(shape);
        return shape;
    }

    public static PrimitiveBaseShape FromAsset(UUID asset, SculptType type = SculptType.Mesh) =>
        Classic(ProfileShape.Square, Extrusion.Straight,
            shape => (shape.SculptEntry, shape.SculptType, shape.SculptTexture) = (true, (byte)type, asset));

    /// <summary>An uploaded step: the lower half of the unit cube, and the upper half of its western half.</summary>
    public static byte[] Step(bool asHulls)
    {
        const ushort Half = 32768, Full = 65535;
        static ushort[] Block(ushort east, ushort bottom, ushort top) =>
            [.. Enumerable.Range(0, 8)
                .SelectMany(i => new[] { (ushort)(i % 2 * east), (ushort)(i / 2 % 2 * Full), i < 4 ? bottom : top })];
        static OSD Words(IEnumerable<ushort> words) => OSD.FromBinary([.. words.SelectMany(BitConverter.GetBytes)]);

        ushort[] corners = [.. Block(Full, 0, Half), .. Block(Half, Half, Full)];
        int[][] faces = [[1, 0, 2, 3], [4, 5, 7, 6], [0, 1, 5, 4], [3, 2, 6, 7], [2, 0, 4, 6], [1, 3, 7, 5]];
        var triangles = from first in new[] { 0, 8 } from face in faces from corner in new[] { 0, 1, 2, 0, 2, 3 }
            select (ushort)(first + face[corner]);
        var convex = new OSDMap { ["BoundingVerts"] = Words(corners) };
        if (asHulls) (convex["HullList"], convex["Positions"]) = (OSD.FromBinary([8, 8]), Words(corners));
        var mesh = new OSDArray { new OSDMap { ["Position"] = Words(corners), ["TriangleList"] = Words(triangles) } };
        return asHulls ? Asset(("physics_convex", convex)) : Asset(("physics_convex", convex), ("physics_mesh", mesh));
    }

    static byte[] Asset(params (string Name, OSD Content)[] blocks)
    {
        var (header, body) = (new OSDMap(), new MemoryStream());
        foreach (var (name, content) in blocks)
        {
            int offset = (int)body.Length;
            using (var packer = new ZLibStream(body, CompressionMode.Compress, leaveOpen: true))
                packer.Write(OSDParser.SerializeLLSDBinary(content, false));
            header[name] = new OSDMap { ["offset"] = offset, ["size"] = (int)body.Length - offset };
        }
        return [.. OSDParser.SerializeLLSDBinary(header, false), .. body.ToArray()];
    }
}
