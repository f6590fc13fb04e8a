using System.IO.Enumeration;

namespace Heft.Tests.Rig;

/// <summary>What to run. <c>xtask/src/rig.rs</c> reads the command line, and passes it on as JSON.</summary>
sealed record Options(
    string[] Engines, string[] Scenes, string[] Checks, string[][] Settings, int Seed, float Scale, int Rounds,
    double? Timeout, bool Json, bool Easy, bool Untimed, bool RealTime, bool Verbose)
{
    /// <exception cref="Disappointment">If a pattern matches nothing.</exception>
    public List<Trial> SelectTrials()
    {
        string[] scenes = Scenes.Length + Checks.Length == 0 ? ["*"] : Scenes;
        return [.. Select("scene", scenes).Concat(Select("check", Checks)).Where(t => !(Untimed && t is Overload or Loads))];
    }

    static IEnumerable<Trial> Select(string kind, string[] patterns)
    {
        static bool Matches(string pattern, Trial trial) => FileSystemName.MatchesSimpleExpression(pattern, trial.Name);

        List<Trial> all = Catalog.All().FindAll(trial => trial.Kind == kind);
        if (Array.Find(patterns, pattern => !all.Exists(trial => Matches(pattern, trial))) is string idle)
            throw new Disappointment($"{idle} is none of the {kind}s {string.Join(' ', all.Select(t => t.Name))}");
        return all.Where(trial => patterns.Any(pattern => Matches(pattern, trial)));
    }
}
