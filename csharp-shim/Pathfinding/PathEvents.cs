using OpenMetaverse;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;
using static OpenSim.Region.ScriptEngine.Shared.LSL_Types;

namespace OpenSim.Region.PhysicsModule.Heft;

static class PathEvents
{
    const string Event = "path_update";

    /// <summary>To every script of an object.</summary>
    public static void PostPathUpdate(this SceneObjectGroup thing, PathUpdate news)
    {
        foreach (SceneObjectPart part in thing.Parts.Where(part => (part.ScriptEvents & scriptEvents.path_update) != 0))
            foreach (IScriptModule? engine in thing.Scene.RequestModuleInterfaces<IScriptModule>())
                engine?.PostObjectEvent(part.UUID, Event, [new LSLInteger((int)news), new list()]);
    }

    /// <summary>To one script, about an NPC.</summary>
    public static void PostPathUpdate(this Scene region, UUID script, PathUpdate news, UUID npc)
    {
        foreach (IScriptModule? engine in region.RequestModuleInterfaces<IScriptModule>())
            engine?.PostScriptEvent(script, Event, [new LSLInteger((int)news), new list(new key(npc.ToString()))]);
    }
}
