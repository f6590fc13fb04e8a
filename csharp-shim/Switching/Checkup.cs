using System.Text;
using System.Text.RegularExpressions;
using Nini.Config;
using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;
using static System.FormattableString;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// <c>heft check</c>: what behaves differently on Heft. It reads the host's objects and changes nothing, so any engine
/// may be running.
/// </summary>
sealed class Checkup(Scene region, Settings settings, string oldEngine)
{
    const string UbOde = "ubODE", BulletSim = "BulletSim";

    static readonly string[] PathNames = [.. PathCalls.Names, .. PathConstants.All.Select(constant => constant.Name)];

    readonly record struct Difference(string What, string Remedy);

    readonly List<(Difference Difference, SceneObjectGroup Thing, string Detail)> found = [];
    readonly Dictionary<UUID, (HashSet<string> Called, HashSet<string> Defined)> namesByScript = [];

    bool IsFromBulletSim => oldEngine == BulletSim;

    public static string Report(Scene region, IConfigSource config, string[] words)
    {
        Settings settings = (region.PhysicsScene as HeftScene)?.Settings ?? Settings.Read(config, Log.Warn);
        string usual = HeftModule.StartupEngine(config);
        string named = words.Length > 0 ? string.Join(' ', words)
            : usual is UbOde or BulletSim ? usual
            : settings.Content.Value;
        if (Array.Find([UbOde, BulletSim], name => TypedText.Fold(name) == TypedText.Fold(named)) is not { } engine)
            return "  Use `heft check`, `heft check ubODE` or `heft check BulletSim`.";
        try
        {
            HeftModule.LoadLibrary();
        }
        catch (DllNotFoundException problem)
        {
            return $"  Heft could not start here: {problem.Message}";
        }
        return new Checkup(region, settings, engine).Run();
    }

    string Run()
    {
        SceneObjectGroup[] things = [.. region.GetSceneObjectGroups().Where(thing => !thing.IsDeleted)];
        foreach (SceneObjectGroup thing in things)
        {
            CheckMotion(thing);
            CheckScripts(thing);
        }
        var solid = things.SelectMany(thing => thing.Parts).Where(part => part.PhysActor != null);
        foreach (var alike in solid.GroupBy(part => KeyOf(part, asBulletSim: false))) CheckShapes(alike.Key, alike);

        int count = found.DistinctBy(row => row.Thing).Count();
        var text = new StringBuilder($"  Objects that differ between {oldEngine} and Heft: {count} of {things.Length}");
        foreach (var kind in found.GroupBy(row => row.Difference))
        {
            text.Append($"\n  {kind.Key.What}\n  Remedy: {kind.Key.Remedy}");
            foreach (var row in kind.DistinctBy(row => row.Thing).OrderBy(row => row.Thing.Name))
                text.Append($"\n    {Describe(row.Thing)}{row.Detail}");
        }
        return text.ToString();
    }

    void Add(SceneObjectGroup thing, string what, string remedy, string detail = "") =>
        found.Add((new(what, remedy), thing, detail));

    string Describe(SceneObjectGroup thing)
    {
        ScenePresence? wearer = thing.IsAttachment ? region.GetScenePresence(thing.AttachedAvatar) : null;
        Vector3 place = wearer?.AbsolutePosition ?? thing.AbsolutePosition;
        return Invariant($"\"{thing.Name}\" at <{place.X:F1}, {place.Y:F1}, {place.Z:F1}>")
            + Commands.OwnerOf(region, thing.RootPart) + (wearer == null ? "" : $", worn by {wearer.Name}");
    }

    void CheckMotion(SceneObjectGroup thing)
    {
        if (thing.IsAttachment)
        {
            if (settings.AttachmentForces.Value && thing.RootPart.Force.IsNotZero())
                Add(thing, $"An attachment holds a force, which {oldEngine} ignores. Heft applies it to the wearer.",
                    "call llSetForce(ZERO_VECTOR, FALSE) in it, or set AttachmentForces = false.");
        }
        else if (thing.RootPart.VehicleType != (int)Vehicle.TYPE_NONE && settings.VehicleModel.Value != oldEngine)
        {
            Add(thing, $"A vehicle gets the responses of {settings.VehicleModel.Value}, and not of {oldEngine}.",
                IsFromBulletSim ? "drive it, and tune its timescales again." : "set VehicleModel = ubODE.");
        }
    }

    void CheckScripts(SceneObjectGroup thing)
    {
        foreach (TaskInventoryItem script in thing.Parts.SelectMany(
            part => part.Inventory.GetInventoryItems(InventoryType.LSL)))
        {
            var (calls, defined) = NamesIn(script.AssetID);
            string where = $", in script \"{script.Name}\"";
            if (calls.Overlaps(["osGetPhysicsEngineType", "physGetEngineType"])
                && settings.ReportedEngineType.Value != oldEngine)
                Add(thing, $"A script asks for the engine's type, and is told {settings.ReportedEngineType.Value}.",
                    $"teach it that name, or set ReportedEngineType = {oldEngine}.", where);
            if (PathNames.Where(defined.Contains).ToArray() is { Length: > 0 } clashes)
                Add(thing, "A script defines a name that Pathfinding = true gives to all scripts.",
                    "remove its own definition, or rename it.", $"{where}: {string.Join(", ", clashes)}");
            if (calls.Contains("osGetPhysicsEngineName"))
                Add(thing, "A script asks for the engine's name, which is always Heft and its version.",
                    "if it picks its tuning by that, teach it the name.", where);
            if (!IsFromBulletSim && calls.Overlaps(["osSetPrimFloatOnWater", "physSetLinksetType", "physAxisLock"]))
                Add(thing, "A script floats its object, joints it or locks its axes by a call that ubODE ignores.",
                    "remove osSetPrimFloatOnWater or the phys… calls, if they are not wanted.", where);
        }
    }

    /// <summary>
    /// The names that a script's text calls and those that it defines, outside its comments and strings.
    /// </summary>
    (HashSet<string> Called, HashSet<string> Defined) NamesIn(UUID script)
    {
        if (namesByScript.TryGetValue(script, out var names)) return names;
        const string Prose = """//.*|/\*[\s\S]*?\*/|"(?:\\.|[^"\\])*" """;
        const string Definition =
            @"\b(?:integer|float|string|key|vector|rotation|list)\s+(\w+)|(\w+)\s*\([\w\s,]*\)\s*\{";
        string code = Regex.Replace(Encoding.UTF8.GetString(Fetch(script) ?? []), Prose.Trim(), " ",
            RegexOptions.NonBacktracking);
        HashSet<string> All(string pattern) =>
            [.. Regex.Matches(code, pattern, RegexOptions.NonBacktracking)
                .Select(name => name.Groups[1].Value + name.Groups[2].Value)];
        return namesByScript[script] = (All(@"(\w+)\s*\("), All(Definition));
    }

    byte[]? Fetch(UUID asset) => region.AssetService.Get(asset.ToString())?.Data;

    FormKey KeyOf(SceneObjectPart part, bool asBulletSim) =>
        FormKey.Of(part.Shape, part.Scale, part.PhysicsShapeType, settings, asBulletSim);

    void CheckShapes(FormKey onUbOde, IEnumerable<SceneObjectPart> parts)
    {
        bool asBulletSim = settings.Content.Value == BulletSim;
        byte[]? asset = onUbOde.IsFromAsset ? Fetch(onUbOde.Asset) : null;
        foreach (var alike in parts.GroupBy(part => KeyOf(part, asBulletSim: true)))
        {
            if (!onUbOde.IsFromAsset && onUbOde == alike.Key) continue;
            using var shapes = new ShapePair(onUbOde, alike.Key, asset);
            foreach (SceneObjectPart part in alike)
            {
                string which = part.IsRoot ? "" : $", in link {part.LinkNum}";
                if (shapes.ProblemOf(asBulletSim) is string problem)
                    NoteNoShape(part, $"{which}: {problem}", isMissing: asset is not { Length: > 0 });
                else if (onUbOde is { Kind: FormKind.MeshAsset } and ({ IsMirrored: true } or { IsInverted: true }))
                    Add(part.ParentGroup,
                        $"A mirrored or inside-out mesh, which {oldEngine} cannot read, is solid as drawn.",
                        "make it phantom, or its shape type none, if it is in the way.", which);
                else if (asBulletSim != IsFromBulletSim && shapes.HasRoomOnlyOnBulletSim(part.Scale))
                    NoteRoom(part, which);
            }
        }
    }

    void NoteNoShape(SceneObjectPart part, string detail, bool isMissing)
    {
        if (isMissing && !IsFromBulletSim) return;
        Add(part.ParentGroup,
            "A mesh or sculpt gives no shape, and is not solid." + (IsFromBulletSim ? " BulletSim uses a box." : ""),
            "restore or replace its asset.", detail);
    }

    void NoteRoom(SceneObjectPart part, string detail)
    {
        if (IsFromBulletSim)
            Add(part.ParentGroup, "A doorway, room or hollow that is open on BulletSim is solid.",
                "set Content = BulletSim. Or give the prim the shape type prim, and a mesh a physics model.", detail);
        else
            Add(part.ParentGroup, "A hollow that ubODE fills is open.", "set Content = ubODE.", detail);
    }
}
