using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

// An attachment has no actor, so the host only stores its llSetForce. Wearers are therefore asked before each frame.
partial class HeftScene
{
    /// <summary>Takes the host's locks, so the gate must not be held.</summary>
    void ReadWornForces()
    {
        foreach (ScenePresence presence in Host.GetScenePresences())
        {
            if (presence.PhysicsActor is not AvatarActor avatar || avatar.Scene != this) continue;
            bool mayHaveForces = Settings.AttachmentForces.Value && presence.HasAttachments();
            avatar.Wear(mayHaveForces ? presence.GetAttachments() : null);
        }
    }
}
