using System.Collections;
using System.Reflection;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

static class RunningScript
{
    /// <summary>
    /// The prim whose script this thread runs, if any. The host's calls do not say, so this reads YEngine's own table.
    /// </summary>
    public static SceneObjectPart? CallingPart(this Scene region)
    {
        foreach (IScriptModule? engine in region.RequestModuleInterfaces<IScriptModule>())
        {
            if (Field(engine, "m_RunningInstances") is not IDictionary byThread
                || Field(engine, "m_WakeUpLock") is not { } gate) continue;
            lock (gate) return Field(byThread[Environment.CurrentManagedThreadId], "m_Part") as SceneObjectPart;
        }
        return null;
    }

    static object? Field(object? holder, string name) => holder?.GetType()
        .GetField(name, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)?.GetValue(holder);
}
