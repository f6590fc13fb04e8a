using System.IO.Enumeration;
using System.Text.RegularExpressions;

namespace Heft.Tests.InWorld;

/// <summary>A case file as complete scripts, with the plot and the wave in which it runs.</summary>
sealed record Case(
    string Name, Site Site, int Turn, int LimitSeconds, string Main, Dictionary<string, string> Scripts)
{
    const string Start =
        "default { state_entry() { while (!iwStarted()) llSleep(0.25); wait(FRAME); run(); iwDone(); } }\n";

    public (int X, int Y) Plot => Site.Plots[Turn % Site.Plots.Length];

    public int Wave => Turn / Site.Plots.Length;

    /// <exception cref="Disappointment">If a pattern matches nothing, or a case names no known site.</exception>
    public static List<Case> Load(string folder, string[] patterns, string prelude)
    {
        static bool Matches(string pattern, string path) =>
            FileSystemName.MatchesSimpleExpression(pattern, Path.GetFileNameWithoutExtension(path));

        string[] paths = [.. Directory.GetFiles(folder, "*.lsl").Order(StringComparer.Ordinal)];
        if (Array.Find(patterns, pattern => !paths.Any(path => Matches(pattern, path))) is string idle)
            throw new Disappointment($"no case in {folder} matches {idle}");
        var cases = new List<Case>();
        foreach (string path in paths.Where(path => patterns.Any(pattern => Matches(pattern, path))))
        {
            Case next = Parse(path, prelude);
            cases.Add(next with { Turn = cases.Count(earlier => earlier.Site == next.Site) });
        }
        return cases;
    }

    static Case Parse(string path, string prelude)
    {
        string text = File.ReadAllText(path).ReplaceLineEndings("\n");
        string[] parts = Regex.Split(text, @"^//== *(\w+) *$", RegexOptions.Multiline);
        string Setting(string key, string usual) =>
            Regex.Match(parts[0], $@"^// {key}: (\w+) *$", RegexOptions.Multiline) is { Success: true } found
                ? found.Groups[1].Value
                : usual;
        // The prelude goes last, so that errors carry the case's own line numbers. The leading space keeps OpenSim
        // from reading a first comment with a colon in it as the name of a script engine.
        string Complete(string source) => $" {source}\n{prelude}";

        if (!Site.ByName.TryGetValue(Setting("site", "field"), out Site? site))
            throw new Disappointment($"{path} names none of the sites {string.Join(", ", Site.ByName.Keys)}");
        return new(Path.GetFileNameWithoutExtension(path), site, 0, int.Parse(Setting("limit", "60")),
            Complete(parts[0]) + Start, parts[1..].Chunk(2).ToDictionary(pair => pair[0], pair => Complete(pair[1])));
    }
}
