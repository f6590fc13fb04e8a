using OpenMetaverse;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// An NPC on its way to a point. The library steers it. The host is told to walk it a little way ahead, so that it
/// turns and is animated, and so that any other order to the NPC shows.
/// </summary>
sealed class NpcGuide(AvatarActor avatar, ScenePresence npc, UUID owner, UUID script, bool runs) : Guide(avatar)
{
    const float LeadMetres = 3, LeastSpeed = 0.1f;

    Vector3? lead;

    public override UUID Owner => owner;

    protected override HeftCharacter Character => avatar.Character;

    protected override HeftAgentDef Describe(HeftAgentDef def)
    {
        Settings settings = avatar.Scene.Settings;
        (def.radius, def.height) = (Math.Clamp(avatar.Radius, 0.1f, 5), MathF.Min(avatar.Size.Z, 16));
        (def.speed, def.step_height) =
            ((runs ? settings.RunSpeed : settings.WalkSpeed).Value, settings.StepHeight.Value);
        def.slope_limit = MathF.Min(def.slope_limit, settings.SlopeLimit.Value * Utils.DEG_TO_RAD);
        return def;
    }

    public override bool MayEnter(Parcel parcel) => !parcel.Land.IsEitherBannedOrRestricted(npc.UUID);

    public override bool Look()
    {
        bool isOverruled = lead is { } last && (!npc.MovingToTarget || npc.MoveToPositionTarget.NotEqual(last));
        if (avatar.IsRemoved || isOverruled) return false;
        if (Order.Task.type == HEFT_TASK_STOP)
        {
            Halt();
            return false;
        }
        Vector3 level = avatar.Velocity * new Vector3(1, 1, 0);
        Vector3 way = level.Length() > LeastSpeed ? Vector3.Normalize(level) : Vector3.UnitX * npc.Rotation;
        npc.MoveToTarget(avatar.Position + way * LeadMetres, noFly: true, landAtTarget: false, runs);
        lead = npc.MovingToTarget ? npc.MoveToPositionTarget : null;
        return true;
    }

    void Halt()
    {
        npc.ResetMoveToTarget();
        avatar.TargetVelocity = Vector3.Zero;
    }

    public override void Tell(PathUpdate news)
    {
        // First, since the script may answer with an order of its own.
        if (Order.Task.type == HEFT_TASK_STOP && avatar.Guide == this)
        {
            avatar.Scene.Paths.Dismiss(this);
            Halt();
        }
        avatar.Scene.Host.PostPathUpdate(script, news, npc.UUID);
    }

    public override void Release(HeftNavigator navigator)
    {
        base.Release(navigator);
        avatar.OnSettingsChanged();
    }
}
