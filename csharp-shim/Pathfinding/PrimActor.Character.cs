using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

// An object that is a pathfinding character has one of the library's characters in place of its body.
unsafe partial class PrimActor
{
    /// <summary>It keeps its heading below this speed, in m/s.</summary>
    const float LeastTurningSpeed = 0.15f;

    internal HeftCharacter Character => motion?.Character ?? default;

    /// <exception cref="FormatException">If there are too many characters.</exception>
    internal void BecomeCharacter(SceneObjectPart part, CharacterOptions? options)
    {
        lock (Scene.Gate)
        {
            if (options != null && Guide is ObjectGuide guide) (guide.Options, guide.Home) = (options, position);
            else if (options != null) Scene.Paths.Add(new ObjectGuide(this, part, options));
            else if (Guide != null) Scene.Paths.Dismiss(Guide);
            Guide?.Redescribe();
            Mark(Dirty.Character);
        }
    }

    void MeetCharacter(SceneObjectPart part)
    {
        try
        {
            if (Scene.Settings.Pathfinding.Value && part.IsRoot && CharacterOptions.Read(part) is { } options)
                BecomeCharacter(part, options);
        }
        catch (FormatException problem)
        {
            Log.Limited($"{this} is no character: {problem.Message}");
        }
    }

    internal void Jump(float height)
    {
        lock (Scene.Gate)
        {
            Scene.Flush();
            heft_character_jump(Scene.World, Character, MathF.Sqrt(-2 * Scene.Settings.Gravity.Value * height));
        }
    }

    /// <returns>False if it should have a body, as while it is being edited.</returns>
    bool FlushCharacter()
    {
        Motion own = Motion;
        if (Guide is not ObjectGuide { Options: var options } || !isPhysical || isBuilding || isSelected
            || own.IsCrossing)
        {
            DestroyCharacter();
            return false;
        }
        (HeftWorld world, Dirty changes, float mass) = (Scene.World, dirty, Math.Clamp(BodyMass, 1e-6f, 1e9f));
        dirty = 0;
        if (own.CharacterData != UserData || group != OwnersGroup) DestroyCharacter();
        if (own.Character.id == 0) CreateCharacter(options, mass);
        else if ((changes & Dirty.Character) != 0)
            Check(heft_character_resize(world, own.Character, options.Height, options.Radius, mass));
        if ((changes & Dirty.Position) != 0) Check(heft_character_teleport(world, own.Character, position));
        if ((changes & Dirty.Velocity) != 0) Check(heft_character_set_velocity(world, own.Character, own.Velocity));
        if (own.Impulse.IsNotZero())
            Check(heft_character_push(world, own.Character,
                Sane.Shortened(own.Impulse / mass, Scene.Settings.MaxSpeed.Value)));
        own.Impulse = own.AngularImpulse = own.Spin = own.Acceleration = Vector3.Zero;
        return true;
    }

    void CreateCharacter(CharacterOptions options, float mass)
    {
        DestroyBody();
        foreach (PrimActor child in Children) child.DestroyBody();
        HeftCharacterDef def = Defaults.Fetch<HeftCharacterDef>(&heft_character_def_init);
        (def.position, def.height, def.radius, def.mass) = (position, options.Height, options.Radius, mass);
        (def.filter, def.user_data) = (Layer.ForPrim(physical: true, phantom: false, detector: false), UserData);
        def.group = group = OwnersGroup;
        HeftCharacter created;
        HeftBody proxy;
        if (!Check(heft_character_create(Scene.World, &def, &created))) return;
        Check(heft_character_get_body(Scene.World, created, &proxy));
        (Motion.Character, Motion.CharacterBody, Motion.CharacterData) = (created, proxy, UserData);
    }

    void DestroyCharacter()
    {
        if (Character.id == 0) return;
        heft_character_destroy(Scene.World, Character);
        (Motion.Character, Motion.CharacterBody) = (default, default);
    }

    /// <summary>It stands upright, and its X axis points the way that it goes.</summary>
    internal bool Absorb(in HeftCharacterUpdate update)
    {
        if (update.character.id != Character.id) return false;
        Vector3 velocity = update.state.velocity;
        if ((dirty & Dirty.Position) == 0) position = update.state.position;
        if ((dirty & Dirty.Velocity) == 0) Motion.Velocity = velocity;
        bool isUnderWay = Guide?.Order.Task.type is not (null or HEFT_TASK_STOP)
            && (velocity with { Z = 0 }).Length() > LeastTurningSpeed;
        if (isUnderWay) rotation = Quaternion.CreateFromAxisAngle(Vector3.UnitZ, MathF.Atan2(velocity.Y, velocity.X));
        return true;
    }
}
