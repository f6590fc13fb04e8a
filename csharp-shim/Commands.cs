using System.Text;
using Nini.Config;
using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;
using static System.FormattableString;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>The console's <c>heft</c> commands. They act on the selected region, or on all of them.</summary>
static unsafe class Commands
{
    const int TopCount = 15, MaxListed = 20;
    const double DefaultRecordingMb = 500;

    /// <summary>Offers the commands for these regions, whichever engine each has.</summary>
    public static void Register(Func<Scene[]> regions, IConfigSource config)
    {
        void AddForAnyEngine(string usage, string help, Func<Scene, string[], string> report) =>
            MainConsole.Instance?.Commands?.AddCommand("Heft", false, string.Join(' ', usage.Split(' ')[..2]), usage,
                help, (_, words) => Run(regions(), words[2..], report));
        void Add(string usage, string help, Func<HeftScene, string[], string> report) =>
            AddForAnyEngine(usage, help, (region, words) => region.PhysicsScene is HeftScene scene
                ? report(scene, words)
                : $"  It runs on {region.PhysicsScene?.EngineName}. `heft check` lists what Heft would change.");

        AddForAnyEngine("heft check [ubODE | BulletSim]",
            "List the objects that behave differently on Heft than on the old engine",
            (region, words) => Checkup.Report(region, config, words));
        Add("heft status", "Show the size of the physics world and what its last frame cost",
            (scene, _) => Status(scene));
        Add("heft top", "List the owners and objects that cost physics the most", (scene, _) => Top(scene));
        Add("heft lag", "List the slowest frames of the last hours, and whose objects caused them",
            (scene, _) => Lag(scene));
        Add("heft inspect <part of a name, UUID or local id>",
            "Show an object's shape and mass, what touches it and why it is awake",
            (scene, words) => Inspect(scene, string.Join(' ', words)));
        Add("heft record [start [<file> [<MB>]] | stop | recent [<file>]]",
            "Record the region's physics, for `heft replay` and bug reports", Record);
        Add("heft view [<file>]", "Write a web page that shows the region's collision shapes in 3D", View);
    }

    static void Run(Scene[] regions, string[] words, Func<Scene, string[], string> report)
    {
        foreach (Scene region in regions)
            if (MainConsole.Instance.ConsoleScene is not { } only || only == region)
                MainConsole.Instance.Output("{0}", $"{region.Name}:\n{report(region, words)}");
    }

    internal static string Status(HeftScene scene)
    {
        HeftStatistics now = scene.Statistics;
        float[] ms = new float[HeftScene.Phases.Length];
        for (int phase = 0; phase < ms.Length; phase++) ms[phase] = 1000 * HeftScene.PhaseSeconds(now, phase);
        string phases = string.Join(", ", HeftScene.Phases.Zip(ms, (name, time) => Invariant($"{name} {time:F2}")));
        return Invariant($"""
              {scene.EngineName}, on {Library.Text((byte*)now.vector_path)}, threads: {scene.Settings.ThreadCount}
              Bodies      {now.bodies}: {now.awake_bodies} awake, {now.sleeping_bodies} asleep, {now.throttled_bodies} slowed, {now.characters} avatars
              Contacts    {now.contacts} in {now.islands} groups, of {now.pairs} close pairs; {now.joints} joints
              Shapes      {scene.Forms.Count} distinct, {scene.Forms.Pending} loading
              Last frame  {ms.Sum():F2} ms: {phases}
              Work        {now.work / Math.Max(now.ticks, 1)} a tick, budget {scene.WorkBudget}; time dilation {scene.TimeDilation:F2}
              Memory      {now.memory_bytes / 1e6:F1} MB, without shapes
            """);
    }

    internal static string Top(HeftScene scene)
    {
        var lines = scene.Causes(TopCount).Select(cause => $"  {cause.Describe(scene.Host)}").ToArray();
        return lines.Length == 0 ? "  Nothing is awake." : string.Join('\n', ["      Work  Object", .. lines]);
    }

    internal static string Lag(HeftScene scene)
    {
        var lines = scene.SlowestFrames().SelectMany(frame => frame.Causes
            .Select(cause => $"  {cause.Describe(scene.Host)}")
            .Prepend(Invariant($"  {frame.At.ToLocalTime():HH:mm:ss}  {1000 * frame.Seconds:F0} ms, most in {frame.Phase}; time dilation {frame.Dilation:F2}")));
        return string.Join('\n', lines.DefaultIfEmpty($"  Physics has had no slow frame in {LagLog.Hours} hours."));
    }

    internal static string Inspect(HeftScene scene, string wanted)
    {
        bool Matches(HeftActor actor) =>
            new[] { actor.LocalID.ToString(), actor.Title, PartOf(actor)?.UUID.ToString() }.Contains(
                wanted, StringComparer.OrdinalIgnoreCase);

        if (wanted == "") return "  Give an object's name, UUID or local id. `heft top` lists some.";
        var actors = scene.Actors.All.Where(Matches).ToList();
        if (actors.Count == 0)
            actors = [.. scene.Actors.All.Where(one => one.Title.Contains(wanted, StringComparison.OrdinalIgnoreCase))];
        var found = actors.Take(MaxListed).Select(Describe).ToArray();
        return found.Length > 0
            ? string.Join('\n', found)
            : $"  Physics has nothing called \"{wanted}\". Phantom prims and attachments are not in it.";
    }

    internal static string Record(HeftScene scene, string[] words) => "  " + words switch
    {
        [] => scene.Recorder.Describe(),
        ["stop"] => scene.Recorder.Stop(),
        ["start"] or ["start", _] =>
            WithNewFile(scene, words[1..], "heft",
            file => scene.Recorder.Start(file, (ulong)(DefaultRecordingMb * 1e6))),
        ["start", _, var size] when TypedText.Number(size) is > 0 and < 1e9 and double mb =>
            WithNewFile(scene, words[1..2], "heft", file => scene.Recorder.Start(file, (ulong)(mb * 1e6))),
        ["recent", ..] when scene.Settings.RollingRecording.Value == 0 =>
            "There is no rolling recording. `physics set RollingRecording 10` keeps one of ten seconds.",
        ["recent", .. var name] => WithNewFile(scene, name, "heft", file =>
        {
            scene.Recorder.NameOwners();
            return scene.Recorder.SaveRecent(file);
        }),
        _ => "Use `heft record`, `heft record start [<file> [<MB>]]`, `heft record stop` or `heft record recent [<file>]`.",
    };

    internal static string View(HeftScene scene, string[] words) =>
        "  " + WithNewFile(scene, words, "html", scene.Recorder.Draw);

    /// <summary>Never overwrites, which also keeps several regions from sharing one file.</summary>
    static string WithNewFile(HeftScene scene, string[] name, string extension, Func<string, string> write)
    {
        string usual = Invariant($"{TypedText.Fold(scene.RegionName)}-{DateTime.Now:yyyyMMdd-HHmmss}.{extension}");
        string file = Path.GetFullPath(string.Join(' ', name) is { Length: > 0 } given ? given : usual);
        return Path.Exists(file) ? $"{file} exists already. Give another name, or none." : write(file);
    }

    static string Describe(HeftActor actor)
    {
        var text = new StringBuilder($"  {actor}{OwnerOf(actor)}");
        void Line(string label, FormattableString value) => text.Append($"\n    {label,-9} {Invariant(value)}");

        if (actor is PrimActor prim)
        {
            var root = (PrimActor)prim.ParentActor;
            string kind = prim.IsVolumeDtc ? "volume detector" : prim.Phantom ? "phantom" : "solid";
            kind += prim.IsPhysical ? ", physical" : ", static";
            Line("Shape", $"{prim.FormKey}, {prim.Size.X:G4} by {prim.Size.Y:G4} by {prim.Size.Z:G4} m; {kind}");
            Line("Mass", $"{100 * prim.Mass:G5} kg, of {100 * root.BodyMass:G5} kg in all; prims: {root.PartCount}");
            Line("Surface", $"friction {prim.Friction}, restitution {prim.Restitution}");
        }
        HeftBodyInspection inspection = actor.Scene.Inspect(actor);
        Line("Motion", $"{actor.Velocity.Length():F2} m/s, {actor.RotationalVelocity.Length():F2} rad/s");
        Line("State",
            $"{(actor.Body.id == 0 ? "has no shape yet" : Reason(inspection.wake_reason))}; work {inspection.work:F0}");
        foreach (string other in Touching(actor)) Line("Touches", $"{other}");
        return text.ToString();
    }

    static List<string> Touching(HeftActor actor)
    {
        HeftBodyPart* parts = stackalloc HeftBodyPart[MaxListed];
        nuint count = 0;
        heft_body_get_touching(actor.Scene.World, actor.Body, parts, MaxListed, &count);
        var names = new List<string>();
        foreach (HeftBodyPart part in new Span<HeftBodyPart>(parts, Math.Min((int)count, MaxListed)))
            names.Add(part.user_data == 0
                ? "the terrain"
                : actor.Scene.Actors[part.user_data]?.ToString() ?? "something that was just removed");
        if (count > MaxListed) names.Add($"{count - MaxListed} more");
        return names;
    }

    static string Reason(uint reason) => reason switch
    {
        HEFT_WAKE_MOVING => "awake: it moves",
        HEFT_WAKE_DRIVEN => "awake: a vehicle script, a target or hovering drives it",
        HEFT_WAKE_NEIGHBOUR => "awake: it touches something that moves",
        HEFT_WAKE_SLEEP_FORBIDDEN => "awake: sleep is switched off",
        HEFT_WAKE_THROTTLED => "slowed by the work budget",
        _ => "at rest",
    };

    static SceneObjectPart? PartOf(HeftActor actor) => (actor as PrimActor)?.HostPart;

    static string OwnerOf(HeftActor actor) => PartOf(actor) is { } part ? OwnerOf(actor.Scene.Host, part) : "";

    internal static string OwnerOf(Scene region, SceneObjectPart part) => OwnedBy(region, part.OwnerID);

    internal static string OwnedBy(Scene region, OpenMetaverse.UUID owner) =>
        $", owned by {NameOf(region, owner)}";

    internal static string NameOf(Scene region, OpenMetaverse.UUID owner) =>
        region.UserManagementModule?.GetUserName(owner) ?? owner.ToString();
}
