using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;
using OpenSim.Region.ScriptEngine.Interfaces;
using OpenSim.Region.ScriptEngine.Shared;
using OpenSim.Region.ScriptEngine.Shared.Api;
using OpenSim.Region.ScriptEngine.Shared.Api.Interfaces;

namespace OpenSim.Region.PhysicsModule.Heft;

static class ScriptErrors
{
    const int DebugChannel = int.MaxValue;

    /// <summary>A script error, as the host gives them. The script goes on.</summary>
    public static void Complain(this SceneObjectPart part, string message)
    {
        Scene region = part.ParentGroup.Scene;
        region.SimChat(Utils.StringToBytes(message), ChatTypeEnum.Shout, DebugChannel, part.AbsolutePosition, part.Name,
            part.UUID, false);
        region.RequestModuleInterface<IWorldComm>()
            ?.DeliverMessage(ChatTypeEnum.Shout, DebugChannel, part.Name, part.UUID, message);
    }

    /// <summary>As OSSL decides it. A refusal is a script error.</summary>
    public static bool IsPermitted(this SceneObjectPart part, UUID script, string call, ThreatLevel level)
    {
        var ossl = part.ParentGroup.Scene.RequestModuleInterfaces<IScriptModule>().OfType<IScriptEngine>()
            .Select(engine => engine.GetApi(script, "OSSL")).OfType<OSSL_Api>().FirstOrDefault();
        try
        {
            ossl?.CheckThreatLevel(level, call);
            return ossl != null;
        }
        catch (ScriptException refusal)
        {
            part.Complain(refusal.Message);
            return false;
        }
    }

    /// <summary>Runs a script's call on its prim, and makes a script error of a mistake in its values.</summary>
    public static void Answer(this Scene region, UUID prim, string call, Action<SceneObjectPart> answer)
    {
        if (region.GetSceneObjectPart(prim) is not { } part) return;
        try
        {
            answer(part);
        }
        catch (FormatException mistake)
        {
            part.Complain($"{call}: {mistake.Message}");
        }
    }
}
