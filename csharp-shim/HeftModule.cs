using Mono.Addins;
using Nini.Config;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;

[assembly: Addin("OpenSim.Region.PhysicsModule.Heft", OpenSim.VersionInfo.VersionNumber)]
[assembly: AddinDependency("OpenSim.Region.Framework", OpenSim.VersionInfo.VersionNumber)]

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// Gives a region its physics if <c>[Startup] physics</c> is <c>Heft</c>, and otherwise does nothing.
/// </summary>
[Extension(Path = "/OpenSim/RegionModules", NodeName = "RegionModule", Id = "HeftPhysicsScene")]
public sealed class HeftModule : INonSharedRegionModule
{
    internal const string EngineType = "Heft";

    Settings? settings;
    HeftScene? physics;

    public string Name => EngineType;

    public Type? ReplaceableInterface => null;

    public void Initialise(IConfigSource source)
    {
        string chosen = TypedText.Clean(source.Configs["Startup"]?.GetString("physics", "") ?? "");
        if (!chosen.Equals(EngineType, StringComparison.OrdinalIgnoreCase)) return;
        try
        {
            Library.Load(Path.GetDirectoryName(typeof(Scene).Assembly.Location)!, Log.FromLibrary);
        }
        catch (DllNotFoundException problem)
        {
            // A region without physics would fail later, and obscurely.
            Log.Error(problem.Message);
            throw new InvalidOperationException("Heft cannot start. The line before this one says why.");
        }
        settings = Settings.Read(source, Log.Warn);
    }

    public void AddRegion(Scene scene)
    {
        if (settings == null) return;
        physics = new HeftScene(scene, settings);
        scene.RegisterModuleInterface<PhysicsScene>(physics);
        Log.Info($"{physics.EngineName} runs the physics of {scene.Name}");
    }

    public void RegionLoaded(Scene scene)
    {
        if (physics == null) return;
        // As the stock engines do, so that the estate's switch does not outlast a restart.
        scene.PhysicsEnabled = true;
        Commands.Register(physics);
    }

    // The host still saves objects from their actors after these two, and then disposes of the physics scene.
    public void RemoveRegion(Scene scene) => Close();

    public void Close()
    {
        if (physics != null) Commands.Unregister(physics);
        physics = null;
    }
}
