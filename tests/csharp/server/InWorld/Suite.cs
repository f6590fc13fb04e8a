using Nini.Config;
using OpenSim.Framework;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;

namespace Heft.Tests.InWorld;

/// <summary>The scripted cases of <c>tests/inworld</c>, with the regions and script functions that they need.</summary>
sealed class Suite
{
    const int FirstPort = 9001, DebugChannel = int.MaxValue;

    readonly List<Case> cases;
    readonly Land[] lands;
    readonly World world = new();

    /// <summary>Writes <c>Regions.ini</c>, which the host reads after it has started its shared modules.</summary>
    public Suite(IConfig tests)
    {
        cases = Case.Load(tests.Get("Cases"), tests.Get("Only").Split(','), File.ReadAllText(tests.Get("Prelude")));
        lands = [.. cases.SelectMany(one => one.Site.Lands).Distinct()];
        File.WriteAllLines("Regions/Regions.ini", lands.Select((land, index) => land.Section(FirstPort + index)));
    }

    public int RegionCount => lands.Length;

    public void Join(Scene scene)
    {
        var comms = scene.RequestModuleInterface<IScriptModuleComms>();
        foreach (object api in new object[] { new TrialApi(world), new BuildApi(world), new AvatarApi(world) })
            foreach (var method in api.GetType().GetMethods().Where(method => method.Name.StartsWith("iw")))
                comms.RegisterScriptInvocation(api, method);
        scene.EventManager.OnChatFromWorld += (_, chat) => HearScriptError(chat);
        world.Regions[scene.Name] = new Region(scene, lands.Single(land => land.Name == scene.Name));
    }

    public void Run(TextWriter results) => Harness.Run(results, new Conductor(world).Run(cases)
        .Select(trial => (trial.Case.Name, (Action)(() => trial.Judge(results)))));

    void HearScriptError(OSChatMessage chat)
    {
        if (chat.Channel != DebugChannel || !world.Trials.TryGetValue(chat.SenderUUID, out Trial? trial)) return;
        if (trial.Notes.Any(note => note.Name == "errors are expected")) trial.Notes.Enqueue(("error", chat.Message));
        else trial.Finish("script error: " + chat.Message.Trim().ReplaceLineEndings(" "));
    }
}
