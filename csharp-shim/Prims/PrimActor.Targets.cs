using System.Runtime.CompilerServices;

namespace OpenSim.Region.PhysicsModule.Heft;

// llMoveToTarget, llSetHoverHeight and their kin. The controllers are the library's.
unsafe partial class PrimActor
{
    /// <summary>ubODE's shortest timescale, and a longest one that is as good as never.</summary>
    const float MinTargetSeconds = 0.05f, MaxTargetSeconds = 1e6f;

    static HeftHover Floating => new() { timescale = 0.5f, flags = HEFT_HOVER_ABOVE_WATER | HEFT_HOVER_REPEL_ONLY };

    public override Vector3 PIDTarget
    {
        set => Aim(Sane.IsFinite(value), value, static (aim, to) => aim.Position = Sane.Place(to));
    }

    public override float PIDTau { set => Aim(float.IsFinite(value), value, static (aim, to) => aim.MoveSeconds = to); }

    public override bool PIDActive
    {
        get => motion?.Targets?.Moves == true;
        set => Switch(value, static (aim, on) => aim.Moves = on);
    }

    public override float PIDHoverHeight
    {
        set => Aim(float.IsFinite(value), value, static (aim, to) => aim.Height = to);
    }

    public override PIDHoverType PIDHoverType { set => Aim(true, value, static (aim, to) => aim.HoverType = to); }

    public override float PIDHoverTau
    {
        set => Aim(float.IsFinite(value), value, static (aim, to) => aim.HoverSeconds = to);
    }

    public override bool PIDHoverActive
    {
        get => motion?.Targets?.Hovers == true;
        set => Switch(value, static (aim, on) => aim.Hovers = on);
    }

    public override Quaternion APIDTarget
    {
        set => Aim(Sane.Unit(value) != null, value, static (aim, to) => aim.Rotation = Sane.Unit(to)!.Value);
    }

    public override float APIDStrength
    {
        set => Aim(float.IsFinite(value), value, static (aim, to) => aim.TurnSeconds = to);
    }

    /// <summary>The turn never overshoots, so there is nothing to damp.</summary>
    public override float APIDDamping { set { } }

    public override bool APIDActive { set => Switch(value, static (aim, on) => aim.Turns = on); }

    public override bool FloatOnWater { set => Switch(value, static (aim, on) => aim.Floats = on); }

    void Switch(bool on, Action<Targets, bool> change)
    {
        if (on || motion?.Targets != null) Aim(true, on, change);
    }

    void Aim<T>(bool isUsable, T value, Action<Targets, T> change, [CallerMemberName] string member = "")
    {
        if (!Accepts(isUsable, member)) return;
        lock (Scene.Gate)
        {
            change(Motion.Targets ??= new(), value);
            Mark(Dirty.Targets);
        }
    }

    void FlushTargets(Targets aim)
    {
        static float Timescale(float seconds) => Math.Clamp(seconds, MinTargetSeconds, MaxTargetSeconds);

        HeftPosition place = aim.Position;
        Check(heft_body_move_to(
            Scene.World, body, aim.Moves && aim.MoveSeconds > 0 ? &place : null, Timescale(aim.MoveSeconds)));

        HeftQuat facing = aim.Rotation;
        Check(heft_body_look_at(
            Scene.World, body, aim.Turns && aim.TurnSeconds > 0 ? &facing : null, Timescale(aim.TurnSeconds)));

        bool hovers = aim.Hovers && aim.HoverSeconds > 0 && aim.Height != 0;
        HeftHover hover = !hovers ? Floating : new()
        {
            height = Math.Clamp(aim.Height, -HeftScene.Ceiling, HeftScene.Ceiling),
            timescale = Timescale(aim.HoverSeconds),
            flags = aim.HoverType == PIDHoverType.Ground ? 0 : HEFT_HOVER_ABOVE_WATER,
        };
        Check(heft_body_hover(Scene.World, body, hovers || aim.Floats ? &hover : null));
    }
}
