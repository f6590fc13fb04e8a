using System.Buffers;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>What the library has yet to hear of.</summary>
[Flags]
enum Dirty : ushort
{
    Position = 1,
    Rotation = 2,
    Velocity = 4,
    Spin = 8,
    Impulse = 16,
    /// <summary>Whether the body should be static, dynamic or suspended.</summary>
    Mode = 32,
    Properties = 64,
    /// <summary>A property that belongs to the shape if there are several parts.</summary>
    Material = 128,
    Shape = 256,
    Targets = 512,
    Vehicle = 1024,
    Joints = 2048,
    Fittings = 4096,
    Character = 8192,
    Pose = Position | Rotation,
}

// Keeps the library's body in step with the prim. However many setters ran, each kind of change is sent once.
unsafe partial class PrimActor
{
    HeftBody body;
    Dirty dirty;
    /// <summary>What the body is in the library now.</summary>
    bool isDynamic, isSuspended;
    uint group;

    internal override HeftBody Body => WeldedTo?.Body ?? (Character.id == 0 ? body : motion!.CharacterBody);

    private partial void FlushVehicle(bool isNewBody);

    private partial void StopVehicle();

    /// <summary>
    /// Children are flushed by their root, so that a linkset is rebuilt once however many of them changed.
    /// </summary>
    void Mark(Dirty change)
    {
        dirty |= change;
        if (Root is not { } root) Enqueue();
        else if (WeldedTo == null) root.Mark(Dirty.Joints);
        else if ((change & (Dirty.Shape | Dirty.Material)) != 0) root.Mark(Dirty.Shape);
    }

    internal override void Forget()
    {
        (body, isDynamic, isSuspended) = (default, false, false);
        motion?.Joints?.Forget();
        if (motion != null) motion.Character = default;
        Mark(Dirty.Shape);
    }

    internal override void OnSettingsChanged()
    {
        Reshape(shape, size, shapeType);
        if (isDynamic && CanRoll) Mark(Dirty.Properties);
        if (isDynamic && Motion.Vehicle != null) FlushVehicle(isNewBody: true);
    }

    internal override void Flush()
    {
        if (Root != null) return;
        if (!isPhysical && motion == null)
        {
            FlushBody(dynamic: false, suspended: false);
            return;
        }
        if (FlushCharacter()) return;
        Dirty changes = dirty;
        bool dynamic = isPhysical && !isBuilding;
        bool suspended = isPhysical && (isSelected || Motion.IsOutside || Motion.IsCrossing);
        FlushBody(dynamic, suspended);
        FlushJoints(changes, dynamic, suspended);
    }

    void FlushBody(bool dynamic, bool suspended)
    {
        Dirty changes = dirty;
        dirty = 0;
        bool isNew = body.id == 0, wakes = dynamic && (isNew || !isDynamic);
        if (isNew || dynamic != isDynamic || (PartCount > 1 && (changes & Dirty.Material) != 0)) changes |= Dirty.Shape;
        if ((changes & (Dirty.Shape | Dirty.Material | Dirty.Properties)) != 0)
            Describe(dynamic, suspended, (changes & Dirty.Shape) != 0);
        if (body.id == 0) return;
        if (!isNew) FlushState(wakes ? changes | Dirty.Velocity | Dirty.Spin : changes, suspended);
        if (Fittings is { } fittings && (isNew || (changes & Dirty.Fittings) != 0)) FlushFittings(fittings);
        if (!isDynamic) return;
        FlushImpulses();
        if (Motion.Targets is { } targets && (wakes || (changes & Dirty.Targets) != 0)) FlushTargets(targets);
        if (isNew ? Motion.Vehicle != null : wakes || (changes & Dirty.Vehicle) != 0) FlushVehicle(wakes);
    }

    void FlushState(Dirty changes, bool suspended)
    {
        HeftWorld world = Scene.World;
        if ((changes & Dirty.Pose) != 0) Check(SendPose(HeftPose.Of(position, rotation)));
        if (isDynamic && (changes & Dirty.Velocity) != 0)
            Check(heft_body_set_linear_velocity(world, body, Motion.Velocity));
        if (isDynamic && (changes & Dirty.Spin) != 0) Check(heft_body_set_angular_velocity(world, body, Motion.Spin));
        if (suspended != isSuspended) Check(heft_body_set_suspended(world, body, (isSuspended = suspended) ? 1u : 0));
    }

    /// <summary>
    /// A keyframed prim has a true velocity. One that a script puts somewhere carries its riders and throws nothing,
    /// and one that is dragged in the editor disturbs nothing.
    /// </summary>
    int SendPose(HeftPose pose)
    {
        if (isPhysical || isSelected) return heft_body_set_pose(Scene.World, body, &pose);
        return HostPart?.ParentGroup?.RootPart?.KeyframeMotion != null
            ? heft_body_glide_to(Scene.World, body, &pose)
            : heft_body_carry_to(Scene.World, body, &pose);
    }

    void FlushImpulses()
    {
        Motion own = Motion;
        if (own.Impulse.IsNotZero())
        {
            Check(heft_body_apply_impulse(Scene.World, body, own.Impulse, null));
            (own.Velocity, own.Impulse) = (Velocity, Vector3.Zero);
        }
        if (own.AngularImpulse.IsZero()) return;
        Check(heft_body_apply_angular_impulse(Scene.World, body, own.AngularImpulse));
        HeftVec3 spin = own.Spin;
        heft_body_get_angular_velocity(Scene.World, body, &spin);
        (own.Spin, own.AngularImpulse) = (spin, Vector3.Zero);
    }

    /// <summary>Creates the body, or replaces its description.</summary>
    void Describe(bool dynamic, bool suspended, bool withShape)
    {
        HeftBodyDef def = Defaults.Body;
        PrimActor root = Root ?? this;
        def.type = dynamic ? HEFT_BODY_DYNAMIC : HEFT_BODY_STATIC;
        def.filter = Layer.ForPrim(root.isPhysical, root.isPhantom, root.isDetector);
        (def.user_data, def.material, def.sensor) = (UserData, MaterialAt(1), root.isDetector || isDetector ? 1u : 0);
        (def.pose, def.suspended) = (HeftPose.Of(position, rotation), suspended ? 1u : 0);
        def.shell = IsShell ? 1u : 0;
        def.surface_velocity = Fittings?.Belt ?? Vector3.Zero;
        def.group = group = root.OwnersGroup;
        if (isPhysical) DescribeMotion(ref def, root);
        if (!withShape) Send(&def);
        else if (PartCount > 1) SendLinkset(&def);
        else SendShape(&def, ShapeFor(dynamic));
    }

    /// <summary>On ubODE all but plain boxes and spheres are bare triangles, so people build inside them.</summary>
    bool IsShell => form.Key.Kind is not (FormKind.Box or FormKind.Sphere);

    void DescribeMotion(ref HeftBodyDef def, PrimActor root)
    {
        Motion own = Motion;
        (def.linear_velocity, def.angular_velocity) = (own.Velocity, own.Spin);
        (def.gravity_scale, def.buoyancy, def.locked_axes) = (root.gravityScale, root.buoyancy, own.LockedAxes);
        (def.constant_force, def.constant_torque) = (own.Force, own.Torque);
        def.rolling_resistance = CanRoll ? Scene.Settings.RollingResistance.Value : 0;
        def.allow_sleep = root.Motion.Joints?.NeverSleeps == true ? 0 : 1u;
        if (own.Inertia is { } inertia) (def.mass_source, def.mass) = (HEFT_MASS_EXACT, TensorOf(inertia));
        else (def.mass_source, def.mass.mass) = (HEFT_MASS_TOTAL, BodyMass);
    }

    /// <summary>One owner's objects share a part of the work budget.</summary>
    internal static uint GroupOf(OpenMetaverse.UUID owner) => Math.Max(1, (uint)owner.GetHashCode());

    uint OwnersGroup => HostPart is { } part ? GroupOf(part.OwnerID) : 0;

    internal void NoticeOwner()
    {
        if (group == (Root ?? this).OwnersGroup) return;
        lock (Scene.Gate)
        {
            Mark(Dirty.Properties);
            Guide?.Redescribe();
        }
    }

    bool IsRound => form.Key.Kind is FormKind.Sphere or FormKind.Cylinder;

    /// <summary>What has only corners would pay for rolling resistance and gain nothing.</summary>
    bool CanRoll => IsRound || Motion.Children?.Exists(child => child.IsRound) == true;

    HeftMaterial MaterialAt(float shapeDensity) => new()
    {
        friction = friction,
        restitution = restitution,
        density = shapeDensity,
    };

    /// <summary>This prim's own shape, or a null one if it has none yet.</summary>
    HeftShape ShapeFor(bool dynamic)
    {
        Form.Variant variant = Scene.Forms.Get(form, dynamic, this);
        // While the pieces are cut its triangles stand in, since under a hull a cup would throw out its ball. While its
        // asset is fetched its box does, as on ubODE.
        if (dynamic && !variant.IsFinal)
            variant = form.Surface.IsUsable ? form.Surface : variant.IsUsable ? variant : Scene.Forms.Box;
        return Scene.Forms.AtSize(variant, form.Key.Evened(size));
    }

    void SendLinkset(HeftBodyDef* def)
    {
        HeftChild[] children = ArrayPool<HeftChild>.Shared.Rent(PartCount);
        HeftPart[] parts = ArrayPool<HeftPart>.Shared.Rent(PartCount);
        bool dynamic = def->type == HEFT_BODY_DYNAMIC;
        int count = 0;
        void Add(PrimActor prim, Vector3 offset, Quaternion turn)
        {
            children[count] = new() { shape = prim.ShapeFor(dynamic), pose = HeftPose.Of(offset, turn) };
            if (children[count].shape.id != 0) parts[count++] = prim.AsPart(isDetector);
        }

        Add(this, Vector3.Zero, Quaternion.Identity);
        foreach (PrimActor child in Children)
            if (child.WeldedTo != null) Add(child, child.Motion.ShapeOffset, child.Motion.ShapeTurn);
        HeftShape compound = count == 0 ? default : Shapes.Compound(children.AsSpan(0, count));
        fixed (HeftPart* first = parts)
        {
            def->parts = first;
            def->part_count = compound.id == 0 ? 0 : (nuint)count;
            SendShape(def, compound);
        }
        if (compound.id != 0) heft_shape_destroy(compound);
        ArrayPool<HeftChild>.Shared.Return(children);
        ArrayPool<HeftPart>.Shared.Return(parts);
    }

    /// <summary>The density is the one at which the true shape weighs what the host's formula says.</summary>
    HeftPart AsPart(bool inDetector)
    {
        float volume = MathF.Max(form.Measured.Volume, 1e-4f) * size.X * size.Y * size.Z;
        HeftMaterial material = MaterialAt(Math.Clamp(Mass / volume, 1e-8f, 1e11f));
        return new() { user_data = UserData, material = material, sensor = inDetector || isDetector ? 1u : 0 };
    }

    // With no geometry, a static prim is not solid, lest a house be a block. A physical one falls as a box.
    void SendShape(HeftBodyDef* def, HeftShape geometry)
    {
        if (geometry.id == 0 && def->type == HEFT_BODY_DYNAMIC) geometry = Scene.Forms.AtSize(Scene.Forms.Box, size);
        (def->geometry.kind, def->geometry.data.shape) = (HEFT_GEOMETRY_SHAPE, geometry);
        if (geometry.id == 0) DestroyBody();
        else Send(def);
    }

    void Send(HeftBodyDef* def)
    {
        HeftBody target = body;
        int status = body.id == 0
            ? heft_body_create(Scene.World, def, &target)
            : heft_body_configure(Scene.World, body, def);
        if (!Check(status)) return;
        if (body.id == 0) (body, isSuspended) = (target, def->suspended != 0);
        isDynamic = def->type == HEFT_BODY_DYNAMIC;
    }

    void DestroyBody()
    {
        if (body.id == 0) return;
        heft_body_destroy(Scene.World, body);
        (body, isDynamic, isSuspended) = (default, false, false);
        motion?.Joints?.Forget();
        foreach (PrimActor child in Children) child.motion!.Joints?.Forget();
    }
}
