using System.Runtime.InteropServices;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>An avatar or NPC that is not seated. The host polls it, and the library's character moves it.</summary>
sealed unsafe partial class AvatarActor : HeftActor
{
    /// <summary>What the host asks for on foot and in flight, whether or not the avatar runs.</summary>
    const float HostWalkSpeed = 4.096f, HostFlySpeed = 4 * HostWalkSpeed, HostJumpSpeed = 9.4f;
    /// <summary>A target's Z that means "stop falling".</summary>
    const float BrakeFall = -9999;
    /// <summary>As on ubODE: the mass of a cubic metre of the avatar's box, and the share of a push that it feels.</summary>
    const float BoxDensity = 3, PushShare = 3f / 28;
    /// <summary>Lifts an avatar that starts to fly clear of the ground.</summary>
    const float TakeOffSpeed = 1.5f;
    const float MaxSpeed = 256, MinSize = 0.1f, MaxSize = 64;
    /// <summary>How fast a push dies away in flight on ubODE, per second: while steering, and while not.</summary>
    const float SteeredDrag = 25, LevelDrag = 1, VerticalDrag = 0.5f;
    /// <summary>How fast an avatar regains the ground that objects shove it off, per second. ubODE's is 1.</summary>
    const float Stance = 2;
    /// <summary>
    /// The most that attachments accelerate their wearer, in m/s2. Flight assists ask for fifty times this, and count
    /// on Second Life's script energy to limit it.
    /// </summary>
    const float MaxThrust = 100;
    const float MinHoverSeconds = 0.05f, MaxHoverSeconds = 1e6f;

    /// <summary>What the library has yet to hear of.</summary>
    [Flags]
    enum Unsent : byte { Target = 1, Flying = 2, Position = 4, Velocity = 8, Size = 16, Footing = 32, Lift = 64, All = 127 }

    HeftCharacter character;
    HeftBody body;
    Unsent unsent;
    Vector3 position, velocity, target, size = Vector3.One, push, wornForce, groundPoint, groundNormal;
    /// <summary>The velocity before the frame in which it was last moved.</summary>
    (Vector3 Velocity, long Frame) earlier;
    Quaternion rotation = Quaternion.Identity;
    bool isFlying, isRunning, isSupported, isHovering;
    float jumpSpeed, buoyancy, hoverHeight, hoverSeconds;
    PIDHoverType hoverType;

    public AvatarActor(HeftScene scene, uint localId, string name, Vector3 place, Vector3 box, bool flying) : base(scene)
    {
        (LocalID, Name, isFlying, TracksTouches) = (localId, name, flying, true);
        position = Accepts(Sane.IsFinite(place), nameof(Position)) ? Sane.Place(place) : new(scene.SizeX / 2, scene.SizeY / 2, 128);
        if (Accepts(Sane.IsFinite(box), nameof(Size))) size = Sane.Clamped(box, MinSize, MaxSize);
    }

    internal override HeftBody Body => body;
    internal HeftCharacter Character => character;
    internal float Radius => MathF.Max(size.X, size.Y) / 2;
    bool BrakesFall => target.Z == BrakeFall;

    public override Vector3 Position
    {
        get => position;
        set { if (Accepts(Sane.IsFinite(value))) Set(ref position, Sane.Place(value), Unsent.Position); }
    }

    /// <summary>
    /// The host reads llDetectedVel from this while it is told of a touch, and scripts such as trampolines want the
    /// velocity of the impact. Viewers must not be given that, or they would show the avatar going on through.
    /// </summary>
    public override Vector3 Velocity
    {
        get => Touches.Reporting?.ImpactOf(LocalID) is { } way && earlier.Frame == Scene.FrameNumber
            && Vector3.Dot(earlier.Velocity - velocity, way) > 0 ? earlier.Velocity : velocity;
        set => SetMomentum(value);
    }

    public override Vector3 TargetVelocity
    {
        get => target;
        set
        {
            if (value == target || !Accepts(Sane.IsFinite(value))) return;
            Set(ref target, value, BrakesFall || value.Z == BrakeFall ? Unsent.Target | Unsent.Flying : Unsent.Target);
        }
    }

    public override bool SetAlwaysRun { get => isRunning; set => Set(ref isRunning, value, Unsent.Target); }

    public override bool Flying
    {
        get => isFlying;
        set
        {
            lock (Scene.Gate)
            {
                if (value == isFlying) return;
                if (value && isSupported) push.Z += TakeOffSpeed;
                Set(ref isFlying, value, Unsent.Target | Unsent.Flying);
            }
        }
    }

    /// <summary>Means supported. The autopilot sets it to land at once, and the next change of state corrects it.</summary>
    public override bool IsColliding { get => isSupported; set => isSupported |= value; }

    /// <summary>The body is round, so this is only kept.</summary>
    public override Quaternion Orientation
    {
        get => rotation;
        set { if (Accepts(Sane.Unit(value) != null)) rotation = value; }
    }

    public override Vector3 Size { get => size; set => setAvatarSize(value, 0); }
    public override float Mass => BoxDensity * size.X * size.Y * size.Z;

    /// <summary>Viewers apply the feet offset themselves, so as on ubODE it plays no part.</summary>
    public override void setAvatarSize(Vector3 box, float feetOffset)
    {
        if (!Accepts(Sane.IsFinite(box))) return;
        box = Sane.Clamped(box, MinSize, MaxSize);
        lock (Scene.Gate)
        {
            position.Z += (box.Z - size.Z) / 2;
            Set(ref size, box, Unsent.Size);
        }
    }

    public override void SetMomentum(Vector3 momentum)
    {
        if (!Accepts(Sane.IsFinite(momentum))) return;
        lock (Scene.Gate)
        {
            push = Vector3.Zero;
            Set(ref velocity, Sane.Shortened(momentum, MaxSpeed), Unsent.Velocity);
        }
    }

    public override void AddForce(Vector3 force, bool pushforce)
    {
        if (!pushforce) TargetVelocity = force;
        else if (Accepts(Sane.IsFinite(force)))
            lock (Scene.Gate)
            {
                Vector3 change = Sane.Shortened(force, MaxSpeed * Mass / PushShare) * (PushShare / Mass);
                Set(ref push, Sane.Shortened(push + change, MaxSpeed), 0);
            }
    }

    public override void AvatarJump(float forceZ)
    {
        if (Accepts(float.IsFinite(forceZ)))
            Set(ref jumpSpeed, Math.Clamp(forceZ / HostJumpSpeed * Scene.Settings.JumpSpeed.Value, 0, MaxSpeed), 0);
    }

    public override float Buoyancy
    {
        get => buoyancy;
        set { if (Accepts(float.IsFinite(value))) Set(ref buoyancy, Math.Clamp(value, -100, 100), Unsent.Lift); }
    }

    public override bool PIDHoverActive { get => isHovering && hoverHeight != 0; set => Set(ref isHovering, value, Unsent.Lift); }
    public override PIDHoverType PIDHoverType { set => Set(ref hoverType, value, Unsent.Lift); }
    public override float PIDHoverHeight { set { if (Accepts(float.IsFinite(value))) Set(ref hoverHeight, value, Unsent.Lift); } }
    public override float PIDHoverTau { set { if (Accepts(float.IsFinite(value))) Set(ref hoverSeconds, value, Unsent.Lift); } }

    /// <summary>Takes the forces of its attachments, if they count.</summary>
    internal void Wear(List<SceneObjectGroup>? attachments)
    {
        Vector3 force = Vector3.Zero;
        foreach (SceneObjectGroup attachment in CollectionsMarshal.AsSpan(attachments))
            if (attachment.RootPart?.Force is { } own && Sane.IsFinite(own)) force += own;
        force = Sane.IsFinite(force) ? Sane.Shortened(force, MaxThrust * Mass) : Vector3.Zero;
        if (force != wornForce) Set(ref wornForce, force, Unsent.Lift);
    }

    void Set<T>(ref T field, T value, Unsent change)
    {
        lock (Scene.Gate)
        {
            field = value;
            unsent |= change;
            Enqueue();
        }
    }

    internal override void OnSettingsChanged() => Set(ref target, target, Unsent.Target | Unsent.Footing);

    internal override void Forget()
    {
        body = default;
        Set(ref character, default, Unsent.All);
    }

    internal void Destroy()
    {
        if (character.id != 0) heft_character_destroy(Scene.World, character);
        (character, body) = (default, default);
    }

    internal override void Flush()
    {
        if (character.id == 0 && !Create()) return;
        (HeftWorld world, Unsent changes) = (Scene.World, unsent);
        unsent = 0;
        if ((changes & Unsent.Size) != 0) Check(heft_character_resize(world, character, size.Z, Radius, Mass));
        if ((changes & Unsent.Position) != 0) Check(heft_character_teleport(world, character, position));
        if ((changes & Unsent.Velocity) != 0) Check(heft_character_set_velocity(world, character, velocity));
        if ((changes & Unsent.Flying) != 0) Check(heft_character_set_flying(world, character, isFlying || BrakesFall ? 1u : 0));
        if ((changes & Unsent.Target) != 0 && Guide == null) Check(heft_character_steer(world, character, Pace()));
        if ((changes & Unsent.Footing) != 0) SendFooting();
        if ((changes & Unsent.Lift) != 0) SendLift();
        if (jumpSpeed > 0) Check(heft_character_jump(world, character, jumpSpeed));
        if (push.IsNotZero()) Check(heft_character_push(world, character, push));
        (jumpSpeed, push) = (0, Vector3.Zero);
    }

    /// <summary>That of an NPC's owner, who answers for its work.</summary>
    internal uint Group { get; init; }

    bool Create()
    {
        HeftCharacterDef def = Defaults.Fetch<HeftCharacterDef>(&heft_character_def_init);
        (def.position, def.height, def.radius, def.mass) = (position, size.Z, Radius, Mass);
        (def.filter, def.user_data, def.group) = (Layer.ForAvatar, UserData, Group);
        HeftCharacter created;
        HeftBody proxy;
        if (!Check(heft_character_create(Scene.World, &def, &created))) return false;
        Check(heft_character_get_body(Scene.World, created, &proxy));
        (character, body, unsent) = (created, proxy, Unsent.All & ~(Unsent.Size | Unsent.Position));
        return true;
    }

    /// <summary>The host's target, rescaled from its own speeds to the region's.</summary>
    Vector3 Pace()
    {
        Settings settings = Scene.Settings;
        float scale = isFlying ? settings.FlySpeed.Value / HostFlySpeed : (isRunning ? settings.RunSpeed : settings.WalkSpeed).Value / HostWalkSpeed;
        return Sane.Shortened(BrakesFall ? new(target.X, target.Y, 0) : target, MaxSpeed) * scale;
    }

    void SendFooting()
    {
        const float Radians = OpenMetaverse.Utils.DEG_TO_RAD;
        Settings settings = Scene.Settings;
        HeftCharacterTuning tuning = Defaults.Fetch<HeftCharacterTuning>(&heft_character_tuning_init);
        (tuning.max_step_share, tuning.paces_along_slopes, tuning.stance) = (1, 1, Stance);
        (tuning.steered_drag, tuning.level_drag, tuning.vertical_drag) = (SteeredDrag, LevelDrag, VerticalDrag);
        tuning.terrain_slope_limit = settings.LandSlopeLimit * Radians;
        Check(heft_character_tune(Scene.World, character, &tuning));
        float slope = settings.SlopeLimit.Value * Radians;
        Check(heft_character_set_footing(Scene.World, character, settings.StepHeight.Value, slope));
    }

    void SendLift()
    {
        HeftHover hover = new()
        {
            height = Math.Clamp(hoverHeight, -HeftScene.Ceiling, HeftScene.Ceiling),
            timescale = Math.Clamp(hoverSeconds, MinHoverSeconds, MaxHoverSeconds),
            flags = hoverType == PIDHoverType.Ground ? 0 : HEFT_HOVER_ABOVE_WATER,
        };
        Check(heft_character_hover(Scene.World, character, PIDHoverActive && hoverSeconds > 0 ? &hover : null));
        Check(heft_character_set_buoyancy(Scene.World, character, buoyancy));
        Check(heft_character_set_force(Scene.World, character, wornForce));
    }

    /// <summary>Takes a step's result, except where the host has set something else meanwhile.</summary>
    internal void Absorb(in HeftCharacterState state)
    {
        if ((unsent & (Unsent.Position | Unsent.Size)) == 0) position = state.position;
        if ((unsent & Unsent.Velocity) == 0)
            (earlier, velocity) = ((velocity, Scene.FrameNumber), state.velocity);
        (isSupported, groundPoint, groundNormal) = (state.supported != 0, state.ground_point, state.ground_normal);
    }

    /// <summary>The host takes the plane that viewers plant the feet on from the contact that is marked as theirs.</summary>
    internal override void AmendTouches(Dictionary<uint, ContactPoint> contacts)
    {
        (uint id, float lowest) = (0, float.MaxValue);
        foreach (uint other in contacts.Keys)
        {
            ref ContactPoint contact = ref CollectionsMarshal.GetValueRefOrNullRef(contacts, other);
            contact.CharacterFeet = false;
            if (contact.SurfaceNormal.Z < lowest) (id, lowest) = (other, contact.SurfaceNormal.Z);
        }
        if (groundNormal.IsZero() || contacts.Count == 0) return;
        ref ContactPoint feet = ref CollectionsMarshal.GetValueRefOrNullRef(contacts, id);
        (feet.CharacterFeet, feet.Position, feet.SurfaceNormal) = (true, groundPoint, -groundNormal);
    }
}
