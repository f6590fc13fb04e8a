namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>A geometry at unit size, shared by all prims that have it. The scene's gate guards it.</summary>
sealed class Form(FormKey key)
{
    public readonly FormKey Key = key;

    /// <summary>The exact shape, for static prims.</summary>
    public readonly Variant Surface = new();

    /// <summary>Convex pieces, for physical prims. It is built when the first of them needs it.</summary>
    public Variant Solid => Key.IsConvex ? Surface : pieces ??= new();

    Variant? pieces;

    public int Users;

    /// <summary>Its place among the forms that no prim uses.</summary>
    public LinkedListNode<Form>? Idle;

    public bool IsDiscarded;

    /// <summary>The variant that knows the volume best.</summary>
    public Variant Measured => pieces is { IsUsable: true } ? pieces : Surface;

    public void Discard()
    {
        IsDiscarded = true;
        Surface.Replace(default);
        pieces?.Replace(default);
    }

    /// <summary>One native shape, on its way or built.</summary>
    public sealed class Variant
    {
        public HeftShape Shape { get; private set; }
        public float Volume { get; private set; }
        public Vector3 Center { get; private set; }

        public bool IsRequested;

        /// <summary>
        /// Whether building is over. Until then the shape is missing or a stand-in; after a failure too.
        /// </summary>
        public bool IsFinal;

        /// <summary>How often its asset has failed to come. Unless that is zero, it will be asked for again.</summary>
        public int FailedFetches;

        /// <summary>The prims to rebuild when the shape changes.</summary>
        public HashSet<PrimActor>? Waiting;

        public bool IsUsable => Shape.id != 0;

        public void Replace(HeftShape shape)
        {
            if (IsUsable) heft_shape_destroy(Shape);
            Shape = shape;
            if (IsUsable) (Volume, Center) = Shapes.Measure(shape);
        }
    }
}
