using System.Text;
using Mono.Addins;
using Nini.Config;
using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;

[assembly: Addin("Heft.ServerTests", "1.0")]
[assembly: AddinDependency("OpenSim.Region.Framework", OpenSim.VersionInfo.VersionNumber)]

namespace Heft.Tests;

/// <summary>
/// Once the regions are up, runs the tests for its engine, writes <c>results.txt</c> and shuts the server down.
/// </summary>
[Extension(Path = "/OpenSim/RegionModules", NodeName = "RegionModule", Id = "HeftServerTests")]
public sealed class Server : INonSharedRegionModule
{
    internal static Scene Region = null!, Neighbour = null!;

    static UUID Owner => Region.RegionInfo.EstateSettings.EstateOwner;

    public string Name => "Heft server tests";

    public Type? ReplaceableInterface => null;

    public void Initialise(IConfigSource source) { }

    public void AddRegion(Scene scene) => (scene.Name == "Test" ? ref Region : ref Neighbour) = scene;

    public void RegionLoaded(Scene scene)
    {
        if (scene == Region) new Thread(Run) { IsBackground = true }.Start();
    }

    public void RemoveRegion(Scene scene) { }

    public void Close() { }

    static void Run()
    {
        while (!Region.LoginsEnabled || Neighbour is not { LoginsEnabled: true, Frame: > 20 }) Thread.Sleep(100);
        MainConsole.Instance.RunCommand("change region Test");
        using (var results = new StreamWriter("results.txt"))
            Harness.Run(results, Region.PhysicsScene.EngineType switch
            {
                "ubODE" => [typeof(OnUbOde), typeof(OneRegion), typeof(FromUbOde), typeof(Crossings)],
                "BulletSim" => [typeof(OneRegion), typeof(FromBulletSim)],
                _ => [typeof(OnHeft), typeof(AllRegions), typeof(Scripted), typeof(Crossings)],
            });
        MainConsole.Instance.RunCommand("shutdown");
    }

    /// <summary>Waits for frames and not for the clock, so that a busy machine changes nothing.</summary>
    internal static void Wait(int frames)
    {
        for (uint until = Region.Frame + (uint)frames; Region.Frame < until;) Thread.Sleep(5);
    }

    internal static bool Await(Func<bool> condition)
    {
        for (int frame = 0; frame < 600 && !condition(); frame++) Wait(1);
        return condition();
    }

    internal static string Console()
    {
        using var log = new StreamReader(File.Open("console.log", FileMode.Open, FileAccess.Read, FileShare.ReadWrite));
        return log.ReadToEnd();
    }

    /// <returns>What the console shows meanwhile.</returns>
    internal static string Command(string line)
    {
        int before = Console().Length;
        MainConsole.Instance.RunCommand(line);
        return Console()[before..];
    }

    internal static SceneObjectGroup Rez(string name, PrimitiveBaseShape shape, Vector3 position, Vector3 size,
        Quaternion? rotation = null, Scene? region = null)
    {
        shape.Scale = size;
        var thing = new SceneObjectGroup(Owner, position, rotation ?? Quaternion.Identity, shape) { Name = name };
        (region ?? Region).AddNewSceneObject(thing, attachToBackup: false);
        return thing;
    }

    internal static UUID Store(AssetType type, byte[] data)
    {
        var asset = new AssetBase(UUID.Random(), "test", (sbyte)type, Owner.ToString()) { Data = data };
        Region.AssetService.Store(asset);
        return asset.FullID;
    }

    internal static void StartScript(SceneObjectGroup thing, string name)
    {
        using var source = new StreamReader(typeof(Server).Assembly.GetManifestResourceStream(name)!);
        var item = new TaskInventoryItem
        {
            ItemID = UUID.Random(),
            Name = name,
            OwnerID = Owner,
            Type = (int)AssetType.LSLText,
            InvType = (int)InventoryType.LSL,
        };
        item.AssetID = Store(AssetType.LSLText, Encoding.UTF8.GetBytes(source.ReadToEnd()));
        thing.RootPart.Inventory.AddInventoryItem(item, allowedDrop: false);
        var errors = thing.RootPart.Inventory.CreateScriptInstanceEr(
            item.ItemID, 0, false, Region.DefaultScriptEngine, 0);
        Expect.Equal(string.Join("; ", errors.ToArray()), "", $"the errors of {name}");
        thing.ResumeScripts();
    }
}
