using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;

namespace Heft.Tests;

/// <summary>The two regions of the C# tests, and what those do in them.</summary>
static class Server
{
    internal static Scene Region = null!, Neighbour = null!;

    internal static void Run(TextWriter results, string engine, List<Scene> regions)
    {
        (Region, Neighbour) = (regions.Single(one => one.Name == "Test"), regions.Single(one => one.Name == "East"));
        Command("change region Test");
        Harness.Run(results, engine switch
        {
            "ubODE" => [typeof(OnUbOde), typeof(OneRegion), typeof(FromUbOde), typeof(Crossings)],
            "BulletSim" => [typeof(OneRegion), typeof(FromBulletSim)],
            _ => [typeof(OnHeft), typeof(AllRegions), typeof(Scripted), typeof(Crossings)],
        });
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

    internal static SceneObjectGroup Rez(
        string name, PrimitiveBaseShape shape, Vector3 position, Vector3 size, Quaternion? rotation = null) =>
        Region.Rez(name, shape, position, size, rotation);

    internal static UUID Store(AssetType type, byte[] data) => Region.Store(type, data);

    internal static void StartScript(SceneObjectGroup thing, string name)
    {
        using var source = new StreamReader(typeof(Server).Assembly.GetManifestResourceStream(name)!);
        Expect.Equal(thing.RootPart.AddScript(name, source.ReadToEnd()), "", $"the errors of {name}");
    }
}
