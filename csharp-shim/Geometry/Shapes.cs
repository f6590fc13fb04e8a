namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// The library's shape constructors. A refusal throws <see cref="InvalidDataException"/> with its reason.
/// </summary>
static unsafe class Shapes
{
    public static HeftShape Unit(FormKind kind)
    {
        HeftShape shape;
        return Made(kind switch
        {
            FormKind.Sphere => heft_shape_sphere(0.5f, &shape),
            FormKind.Cylinder => heft_shape_cylinder(0.5f, 0.5f, &shape),
            _ => heft_shape_box(new Vector3(0.5f), &shape),
        }, &shape);
    }

    public static HeftShape FromTriangles(
        HeftVec3* vertices, nuint vertexCount, uint* indices, nuint triangleCount, Build build)
    {
        HeftShape shape;
        if (build == Build.Hull) return Made(heft_shape_convex_hull(vertices, vertexCount, &shape), &shape);
        HeftShape mesh = Made(heft_shape_mesh(vertices, vertexCount, indices, triangleCount, &shape), &shape);
        if (build == Build.Surface) return mesh;
        int status = heft_shape_decomposed(mesh, &shape);
        heft_shape_destroy(mesh);
        return Made(status, &shape);
    }

    public static HeftShape FromMeshAsset(byte[] asset, Build build, in FormKey key)
    {
        uint use = build switch
        {
            Build.Surface => HEFT_MESH_ASSET_SURFACE,
            Build.Pieces => HEFT_MESH_ASSET_SOLID,
            _ => HEFT_MESH_ASSET_CONVEX,
        };
        if (key.IsVisual) use |= HEFT_MESH_ASSET_OR_VISUAL;
        if (key.IsMirrored) use |= HEFT_MESH_ASSET_MIRRORED;
        if (key.IsInverted) use |= HEFT_MESH_ASSET_INVERTED;
        HeftShape shape;
        fixed (byte* bytes = asset) return Made(heft_shape_mesh_asset(bytes, (nuint)asset.Length, use, &shape), &shape);
    }

    public static HeftShape HeightField(int columns, int rows, float[] heights)
    {
        HeftShape shape;
        fixed (float* first = heights)
            return Made(heft_shape_height_field(first, (nuint)columns, (nuint)rows, 1, 1, &shape), &shape);
    }

    public static HeftShape Scaled(HeftShape unit, Vector3 size)
    {
        HeftShape shape;
        return Made(heft_shape_scaled(unit, size, &shape), &shape);
    }

    public static HeftShape Compound(ReadOnlySpan<HeftChild> children)
    {
        HeftShape shape;
        fixed (HeftChild* first = children)
            return Made(heft_shape_compound(first, (nuint)children.Length, &shape), &shape);
    }

    public static (float Volume, Vector3 Center) Measure(HeftShape shape)
    {
        HeftMassProperties properties = default;
        heft_shape_mass_properties(shape, 1, &properties);
        return (properties.mass, properties.center);
    }

    static HeftShape Made(int status, HeftShape* shape) =>
        status == HEFT_OK ? *shape : throw new InvalidDataException(Library.LastError);
}
