using System.Collections.Concurrent;
using System.Reflection;
using Mono.Addins;
using Nini.Config;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// Gives Heft to a region whose own section of <c>Regions.ini</c> asks for it, the console its commands and
/// scripts their calls. The host shows a region to shared modules before the engines, and keeps the first physics
/// scene that is registered.
/// </summary>
[Extension(Path = "/OpenSim/RegionModules", NodeName = "RegionModule", Id = "HeftSwitch")]
public sealed class SwitchModule : ISharedRegionModule
{
    /// <summary>Every region, with its module if it was switched here.</summary>
    readonly ConcurrentDictionary<Scene, HeftModule?> regions = new();
    IConfigSource config = new IniConfigSource();

    public string Name => "HeftSwitch";

    public Type? ReplaceableInterface => null;

    public void Initialise(IConfigSource source) => config = source;

    public void PostInitialise() => Commands.Register(() => [.. regions.Keys.OrderBy(scene => scene.Name)], config);

    public void AddRegion(Scene scene)
    {
        regions[scene] = null;
        string usual = HeftModule.StartupEngine(config);
        string own = TypedText.Clean(scene.RegionInfo.GetSetting("physics") ?? "");
        if (own == "" || own.Equals(usual, StringComparison.OrdinalIgnoreCase)) return;
        if (!HeftModule.IsHeft(own))
        {
            Log.Warn($"{scene.Name} runs on {usual}, and not on \"{own}\": Regions.ini can only name Heft.");
            return;
        }
        var module = new HeftModule();
        module.Enable(config);
        module.AddRegion(scene);
        regions[scene] = module;
        // The old engine is still starting when this module's RegionLoaded runs.
        scene.EventManager.OnPrimsLoaded += DisposeOfUnusedPhysics;
    }

    public void RegionLoaded(Scene scene)
    {
        regions.GetValueOrDefault(scene)?.RegionLoaded(scene);
        ScriptCalls.Register(scene);
        if (Settings.Read(config, _ => { }).Pathfinding.Value) PathCalls.Register(scene);
    }

    public void RemoveRegion(Scene scene)
    {
        if (regions.TryRemove(scene, out HeftModule? module)) module?.RemoveRegion(scene);
    }

    public void Close() { }

    /// <summary>The old engine has built a scene too, with terrain and a thread, unknown to the host.</summary>
    void DisposeOfUnusedPhysics(Scene scene)
    {
        scene.EventManager.OnPrimsLoaded -= DisposeOfUnusedPhysics;
        try
        {
            if (!scene.RegionModules.TryGetValue(HeftModule.StartupEngine(config), out IRegionModuleBase? old)) return;
            // BulletSim's module is its scene. ubODE's has it in a private field.
            var held = old.GetType().GetFields(BindingFlags.Instance | BindingFlags.NonPublic)
                .Select(field => field.GetValue(old));
            if (held.Prepend(old).OfType<PhysicsScene>().FirstOrDefault() is not { } unused) return;
            unused.Dispose();
            Log.Info($"Closed the unused scene of {old.Name} in {scene.Name}");
        }
        catch (Exception problem)
        {
            Log.Warn($"The old engine's unused scene in {scene.Name} stays in memory: {problem.Message}");
        }
    }
}
