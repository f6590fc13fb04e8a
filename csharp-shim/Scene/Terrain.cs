namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>The land of a region, as one static body.</summary>
sealed unsafe class Terrain(int sizeX, int sizeY)
{
    const float MaxHeight = 1e5f;

    /// <summary>Kept so that the world can be rebuilt. The body shares it.</summary>
    HeftShape shape;
    HeftBody body;

    /// <summary>Builds a shape from the host's samples, which end a metre short of the far borders.</summary>
    public HeftShape Build(float[] heights)
    {
        if (heights.Length != sizeX * sizeY)
            throw new InvalidDataException($"{heights.Length} heights do not fit {sizeX} by {sizeY} m");
        int columns = sizeX + 1, rows = sizeY + 1;
        float[] padded = new float[columns * rows];
        for (int y = 0; y < rows; y++)
        {
            ReadOnlySpan<float> source = heights.AsSpan(Math.Min(y, sizeY - 1) * sizeX, sizeX);
            Span<float> row = padded.AsSpan(y * columns, columns);
            for (int x = 0; x < sizeX; x++)
                row[x] = float.IsNaN(source[x]) ? 0 : Math.Clamp(source[x], -MaxHeight, MaxHeight);
            row[sizeX] = row[sizeX - 1];
        }
        return Shapes.HeightField(columns, rows, padded);
    }

    /// <summary>Takes over a shape, or a null one for no land.</summary>
    public void Replace(HeftShape next)
    {
        if (shape.id != 0) heft_shape_destroy(shape);
        shape = next;
    }

    public void Forget() => body = default;

    /// <summary>Brings the body up to date with the shape and the settings.</summary>
    public int Send(HeftWorld world, Settings settings)
    {
        if (shape.id == 0)
        {
            HeftBody old = body;
            body = default;
            return old.id == 0 ? HEFT_OK : heft_body_destroy(world, old);
        }
        HeftBodyDef def = Defaults.Body;
        (def.geometry.kind, def.geometry.data.shape) = (HEFT_GEOMETRY_SHAPE, shape);
        (def.material.friction, def.material.restitution) =
            (settings.TerrainFriction.Value, settings.TerrainRestitution.Value);
        def.filter = Layer.ForLand;
        if (body.id != 0) return heft_body_configure(world, body, &def);
        HeftBody created;
        int status = heft_body_create(world, &def, &created);
        return status == HEFT_OK ? heft_world_set_terrain(world, body = created) : status;
    }
}
