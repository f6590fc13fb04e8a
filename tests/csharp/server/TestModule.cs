using Mono.Addins;
using Nini.Config;
using OpenSim.Framework;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;

[assembly: Addin("Heft.ServerTests", "1.0")]
[assembly: AddinDependency("OpenSim.Region.Framework", OpenSim.VersionInfo.VersionNumber)]

namespace Heft.Tests;

/// <summary>
/// Once the regions are up, runs the in-world cases that <c>[Tests]</c> names, or else the C# tests for the engine.
/// Then it writes <c>results.txt</c> and shuts the server down.
/// </summary>
[Extension(Path = "/OpenSim/RegionModules", NodeName = "RegionModule", Id = "HeftServerTests")]
public sealed class TestModule : ISharedRegionModule
{
    const string Results = "results.txt";

    readonly List<Scene> regions = [];
    InWorld.Suite? suite;
    string engine = "";

    public string Name => "Heft server tests";

    public Type? ReplaceableInterface => null;

    public void Initialise(IConfigSource source)
    {
        engine = source.Configs["Startup"].Get("physics");
        try
        {
            if (source.Configs["Tests"] is { } tests) suite = new(tests);
        }
        catch (Exception problem)
        {
            GiveUp(problem.Message);
        }
    }

    public void RegionLoaded(Scene scene)
    {
        // OpenSim says nothing when no engine answers to the name.
        if (scene.PhysicsScene == null) GiveUp($"no module answered to physics = {engine}");
        suite?.Join(scene);
        regions.Add(scene);
        if (regions.Count == (suite?.RegionCount ?? 2)) new Thread(Run) { IsBackground = true }.Start();
    }

    public void PostInitialise() { }

    public void AddRegion(Scene scene) { }

    public void RemoveRegion(Scene scene) { }

    public void Close() { }

    static void GiveUp(string reason)
    {
        File.WriteAllText(Results, reason + "\n");
        Environment.Exit(1);
    }

    void Run()
    {
        while (!regions.All(region => region is { LoginsEnabled: true, Frame: > 20 })) Thread.Sleep(100);
        using (var results = new StreamWriter(Results))
        {
            if (suite != null) suite.Run(results);
            else Server.Run(results, engine, regions);
        }
        MainConsole.Instance.RunCommand("shutdown");
    }
}
