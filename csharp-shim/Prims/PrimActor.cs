using System.Runtime.CompilerServices;
using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// One part of an object. A static prim is a body of its own; the root of a physical linkset holds the body of them
/// all. This file has what a prim is. The other parts have how it moves, its links, and its body in the library.
/// </summary>
sealed partial class PrimActor : HeftActor
{
    const float MinSize = 0.001f, MaxSize = 65_536;
    /// <summary>Scripts count mass in lindograms, of 100 kg, and so does the region's world.</summary>
    internal const float LindogramsPerKilogram = 0.01f;
    const float MinMass = 1e-9f, MaxMass = 10_000.01f;
    /// <summary>ubODE weighs a prim that is no larger than this as a full box.</summary>
    const float TinySize = 0.1f;
    const float MaxBuoyancy = 100;

    /// <summary>The host's own object, which it edits in place.</summary>
    PrimitiveBaseShape shape;
    Form form;
    Vector3 size;
    float fill, density = 1000, friction, restitution, gravityScale = 1, buoyancy;
    byte shapeType;
    bool isPhysical, isPhantom, isDetector, isSelected, isBuilding = true;

    public PrimActor(HeftScene scene, string name, PrimitiveBaseShape shape, Vector3 position, Vector3 size,
        Quaternion rotation, byte shapeType, uint localID)
        : base(scene)
    {
        // The host sets a shorter name next, so this one is not kept.
        (SOPName, m_baseLocalID, this.shape, this.shapeType) = (name, localID, shape, shapeType);
        this.position = Accepts(Sane.IsFinite(position), nameof(Position)) ? Sane.Place(position) : Vector3.Zero;
        this.rotation = Sane.Unit(rotation) ?? Quaternion.Identity;
        this.size = Accepts(Sane.IsFinite(size), nameof(Size))
            ? Sane.Clamped(size, MinSize, MaxSize)
            : new Vector3(0.5f);
        (friction, restitution) = SurfaceOf((int)OpenMetaverse.Material.Wood);
        fill = Extrusion.Of(shape).Fill;
        form = scene.Forms.Acquire(FormKey.Of(shape, this.size, shapeType, scene.Settings), this);
    }

    /// <summary>Finishes construction, once the prim has its slot.</summary>
    internal void Start(bool physical, bool phantom)
    {
        isPhantom = phantom;
        SetPhysical(physical);
        Mark(Dirty.Shape);
    }

    internal void Destroy()
    {
        Unlink();
        ReleaseChildren();
        DestroyBody();
        DestroyCharacter();
        Scene.Forms.Release(form, this);
    }

    /// <summary>The host's side of this prim, once the host has finished adding it.</summary>
    internal SceneObjectPart? HostPart { get; private set; }

    // The host does not pass on a new name.
    internal override string Title => HostPart?.Name ?? base.Title;

    internal FormKey FormKey => form.Key;

    public override int PhysicsActorType { get => (int)ActorTypes.Prim; set { } }

    public override uint LocalID { get => m_baseLocalID; set => Set(ref m_baseLocalID, value, Dirty.Shape); }

    public override PrimitiveBaseShape Shape
    {
        set
        {
            if (Accepts(value != null)) Reshape(value!, size, shapeType);
        }
    }

    public override Vector3 Size
    {
        get => size;
        set
        {
            if (Accepts(Sane.IsFinite(value))) Reshape(shape, Sane.Clamped(value, MinSize, MaxSize), shapeType);
        }
    }

    public override byte PhysicsShapeType { get => shapeType; set => Reshape(shape, size, value); }

    void Reshape(PrimitiveBaseShape newShape, Vector3 newSize, byte newType)
    {
        var key = FormKey.Of(newShape, newSize, newType, Scene.Settings);
        float newFill = Extrusion.Of(newShape).Fill;
        Form? other = key == form.Key ? null : Scene.Forms.Acquire(key, this);
        lock (Scene.Gate)
        {
            if (other != null || newSize.NotEqual(size) || newFill != fill) Mark(Dirty.Shape);
            (shape, size, shapeType, fill) = (newShape, newSize, newType, newFill);
            if (other == null) return;
            if (!IsRemoved) (form, other) = (other, form);
            Scene.Forms.Release(other, this);
        }
    }

    internal void OnGeometryChanged() => Mark(Dirty.Shape);

    public override bool IsPhysical
    {
        get => isPhysical;
        set
        {
            lock (Scene.Gate) SetPhysical(value);
        }
    }

    void SetPhysical(bool value)
    {
        if (value == isPhysical) return;
        // Getters that see a physical prim rely on its motion being there.
        Motion.Halt();
        (Motion.IsOutside, isPhysical) = (false, value);
        if (!TracksTouches) TrackTouches();
        Mark(Dirty.Shape | Dirty.Velocity | Dirty.Spin);
    }

    public override bool Phantom { get => isPhantom; set => Set(ref isPhantom, value, Dirty.Properties); }

    public override bool IsVolumeDtc { get => isDetector; set => Set(ref isDetector, value, Dirty.Shape); }

    public override void SetVolumeDetect(int param) => IsVolumeDtc = param != 0;

    /// <summary>While its root is being built, a physical object stands still and keeps what was done to it.</summary>
    public override bool Building
    {
        get => isBuilding;
        set
        {
            lock (Scene.Gate)
            {
                isBuilding = value;
                if (isPhysical && Root == null) Mark(Dirty.Mode);
            }
        }
    }

    public override bool Selected
    {
        set
        {
            lock (Scene.Gate)
            {
                if (value == isSelected) return;
                isSelected = value;
                if (!isPhysical || Root != null) return;
                if (value) HaltLinkset();
                if (value) StopVehicle();
                Mark(Dirty.Mode);
            }
            if (value) RequestPhysicsterseUpdate();
        }
    }

    /// <summary>The host also calls this for an actor that it has made anew, whatever a script had set since.</summary>
    public override void SetMaterial(int material) => (Friction, Restitution) =
        HostPart is { } part && part.Material == material ? (part.Friction, part.Restitution) : SurfaceOf(material);

    static (float Friction, float Restitution) SurfaceOf(int material)
    {
        bool isKnown = material is >= 0 and <= (int)OpenMetaverse.Material.Light;
        var kind = isKnown ? (OpenMetaverse.Material)material : OpenMetaverse.Material.Wood;
        return (SOPMaterialData.friction(kind), SOPMaterialData.bounce(kind));
    }

    public override float Density { get => density; set => Set(ref density, value, 1, 22_587); }

    public override float Friction { get => friction; set => Set(ref friction, value, 0, 255); }

    public override float Restitution { get => restitution; set => Set(ref restitution, value, 0, 1); }

    public override float GravModifier { get => gravityScale; set => Set(ref gravityScale, value, -1, 28); }

    public override float Buoyancy { get => buoyancy; set => Set(ref buoyancy, value, -MaxBuoyancy, MaxBuoyancy); }

    /// <summary>This part alone.</summary>
    public override float Mass
    {
        get
        {
            bool isTiny = size.X <= TinySize && size.Y <= TinySize && size.Z <= TinySize;
            float volume = size.X * size.Y * size.Z * (isTiny ? 1 : fill);
            return Math.Clamp(volume * Density * LindogramsPerKilogram, MinMass, MaxMass);
        }
    }

    /// <summary>
    /// Viewers show this as the physics weight: least for exact shapes, most for moving concave ones.
    /// </summary>
    public override float PhysicsCost =>
        form.Key.Kind <= FormKind.Cylinder ? 0.1f : form.Key.IsHull ? 0.2f : isPhysical ? 2 : 0.5f;

    public override bool IsColliding { get => Touches?.Count > 0; set { } }

    internal override bool WantsRepeatedTouches()
    {
        const scriptEvents Continuous = scriptEvents.collision | scriptEvents.land_collision;
        return HostPart is not { } part
            || ((part.ScriptEvents | part.ParentGroup.RootPart.ScriptEvents) & Continuous) != 0;
    }

    // A body made anew has all its touches reported anew.
    protected override void TrackTouches()
    {
        base.TrackTouches();
        if (body.id == 0) return;
        DestroyBody();
        Scene.Actors.Renumber(this);
        Mark(Dirty.Shape);
    }

    void Set(ref float field, float value, float min, float max, [CallerMemberName] string member = "")
    {
        if (Accepts(float.IsFinite(value), member)) Set(ref field, Math.Clamp(value, min, max), Dirty.Material);
    }

    void Set<T>(ref T field, T value, Dirty change) where T : IEquatable<T>
    {
        if (field.Equals(value)) return;
        lock (Scene.Gate)
        {
            field = value;
            Mark(change);
        }
    }

    // These concern avatars, and the host never sends them to a prim.
    public override bool Flying { get => false; set { } }

    public override bool SetAlwaysRun { get => false; set { } }

    public override void AvatarJump(float forceZ) { }
}
