using System.IO.Compression;
using OpenMetaverse;
using OpenMetaverse.Imaging;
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
    public static byte[] Step(bool asHulls) => Mesh(StepBoxes, asHulls ? Physics.Hulls : Physics.Triangles);

    /// <summary>The same step, uploaded without a physics model.</summary>
    public static byte[] VisualStep() => Mesh(StepBoxes, Physics.None);

    static Vector3[] StepBoxes => [new(-0.5f), new(0.5f, 0.5f, 0), new(-0.5f, -0.5f, 0), new(0, 0.5f, 0.5f)];

    /// <summary>What the uploader added to a mesh's looks and its bounding hull.</summary>
    public enum Physics { None, Triangles, Hulls }

    /// <summary>An uploaded model of boxes, each given by its low and its high corner in the unit cube.</summary>
    public static byte[] Mesh(Vector3[] boxes, Physics physics)
    {
        static OSD Words(IEnumerable<int> words) =>
            OSD.FromBinary([.. words.SelectMany(word => BitConverter.GetBytes((ushort)word))]);
        static OSD Packed(IEnumerable<Vector3> points) => Words(
            from point in points from value in new[] { point.X, point.Y, point.Z }
            select (int)Math.Round((value + 0.5) * ushort.MaxValue));
        static OSDMap Domain() => new() { ["Min"] = new Vector3(-0.5f), ["Max"] = new Vector3(0.5f) };

        Vector3[] corners = [.. from box in boxes.Chunk(2) from i in Enumerable.Range(0, 8)
            select new Vector3(box[i % 2].X, box[i / 2 % 2].Y, box[i / 4].Z)];
        int[][] faces = [[1, 0, 2, 3], [4, 5, 7, 6], [0, 1, 5, 4], [3, 2, 6, 7], [2, 0, 4, 6], [1, 3, 7, 5]];
        var triangles = from box in Enumerable.Range(0, boxes.Length / 2) from face in faces
            from corner in new[] { 0, 1, 2, 0, 2, 3 } select 8 * box + face[corner];
        var mesh = new OSDArray
        {
            new OSDMap
            {
                ["Position"] = Packed(corners), ["PositionDomain"] = Domain(), ["TriangleList"] = Words(triangles),
            },
        };
        OSDMap convex = Domain();
        convex["BoundingVerts"] = Packed(corners.Distinct());
        if (physics == Physics.Hulls)
        {
            convex["HullList"] = OSD.FromBinary([.. Enumerable.Repeat((byte)8, boxes.Length / 2)]);
            convex["Positions"] = Packed(corners);
        }
        return physics == Physics.Triangles
            ? Asset(("high_lod", mesh), ("physics_convex", convex), ("physics_mesh", mesh))
            : Asset(("high_lod", mesh), ("physics_convex", convex));
    }

    /// <summary>A lossless sculpt map of an outline turned about Z. Each point is a radius, 0 and a height.</summary>
    public static byte[] Turned(Vector3[] outline, Vector3 centre = default)
    {
        const int Side = 64;
        static byte Level(float coordinate) => (byte)MathF.Round((coordinate + 0.5f) * 255);
        var map = new ManagedImage(Side, Side, ManagedImage.ImageChannels.Color);
        for (int i = 0; i < Side * Side; i++)
        {
            float along = (float)(i / Side) / (Side - 1) * (outline.Length - 1);
            int from = Math.Min((int)along, outline.Length - 2);
            Vector3 point = Vector3.Lerp(outline[from], outline[from + 1], along - from);
            var (sin, cos) = MathF.SinCos(MathF.Tau * (i % Side) / Side);
            point = centre + new Vector3(point.X * cos, point.X * sin, point.Z);
            (map.Red[i], map.Green[i], map.Blue[i]) = (Level(point.X), Level(point.Y), Level(point.Z));
        }
        return OpenJPEG.Encode(map, true);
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
