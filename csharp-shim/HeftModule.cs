using Mono.Addins;
using Nini.Config;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;

// The oldest host that will do. The host's own constant would bar all that are older than the one compiled against.
[assembly: Addin("OpenSim.Region.PhysicsModule.Heft", "0.9.3.0")]
[assembly: AddinDependency("OpenSim.Region.Framework", "0.9.3.0")]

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

    /// <summary>The engine that <c>[Startup]</c> names for the whole process.</summary>
    internal static string StartupEngine(IConfigSource source) =>
        TypedText.Clean(source.Configs["Startup"]?.GetString("physics", "") ?? "");

    internal static bool IsHeft(string engine) => engine.Equals(EngineType, StringComparison.OrdinalIgnoreCase);

    /// <exception cref="DllNotFoundException">With one line that names the file and the remedy.</exception>
    internal static void LoadLibrary() =>
        Library.Load(Path.GetDirectoryName(typeof(Scene).Assembly.Location)!, Log.FromLibrary);

    public void Initialise(IConfigSource source)
    {
        if (IsHeft(StartupEngine(source))) Enable(source);
    }

    internal void Enable(IConfigSource source)
    {
        try
        {
            LoadLibrary();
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
        // As the stock engines do, so that the estate's switch does not outlast a restart.
        if (physics != null) scene.PhysicsEnabled = true;
    }

    // The host still saves objects from their actors after these two, and then disposes of the physics scene.
    public void RemoveRegion(Scene scene) => Close();

    public void Close() => physics = null;
}
