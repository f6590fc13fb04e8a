using System.Text.Encodings.Web;
using System.Text.Json;
using System.Text.Json.Serialization;

namespace Heft.Tests.Rig;

static class Report
{
    public static readonly string[] StockEngines = ["ubODE", "BulletSim"];

    /// <summary>
    /// Compares each scene's times with the faster valid stock engine, or the faster one if neither is valid.
    /// </summary>
    public static void AddRatios(List<Result> results)
    {
        foreach (var scene in results.Where(r => r.Timing != null).GroupBy(r => (r.Name, r.Round)))
        {
            Result? best = scene.Where(r => StockEngines.Contains(r.Engine)).OrderBy(r => !r.Ok)
                .ThenBy(r => r.Timing!.MeanMs).FirstOrDefault();
            if (best == null) continue;
            foreach (Result r in scene)
            {
                double Over(Func<Timing, double> time) =>
                    Math.Round(time(best.Timing!) / Math.Max(1e-4, time(r.Timing!)), 3);
                r.Ratio = new Ratio(best.Engine, best.Ok, Over(t => t.MeanMs), Over(t => t.P99Ms),
                    Over(t => t.CpuMeanMs));
            }
        }
    }

    public static void PrintJson(Options o, List<Result> results, bool ok, double seconds)
    {
        var report = new { o.Engines, o.Seed, o.Scale, o.Easy, o.RealTime, Set = Settings(o), Ok = ok,
            Seconds = Math.Round(seconds, 1), Results = results };
        Console.WriteLine(JsonSerializer.Serialize(report, new JsonSerializerOptions
        {
            WriteIndented = true,
            PropertyNamingPolicy = JsonNamingPolicy.CamelCase,
            DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingNull,
            Encoder = JavaScriptEncoder.UnsafeRelaxedJsonEscaping,
        }));
    }

    public static void PrintTables(Options o, List<Result> results, double seconds)
    {
        PrintTable(["scene", "engine", "mean ms", "p99 ms", "cpu ms", "cpu p99", "load ms", "RSS MB", "x mean", "x p99",
            "x cpu", "result"],
            results.Where(r => r.Kind == "scene").Select(SceneRow));
        PrintTable(["check", "engine", "result", "measured"],
            results.Where(r => r.Kind == "check").Select(r => new[]
                { r.Name, r.Engine, Status(r), r.Figures.Count > 0 ? string.Join(", ", r.Figures) : r.Reason }));
        PrintTable(["scene", .. o.Engines.Select(engine => $"{engine}, ms"), $"x mean of {o.Engines[^1]} (range)"],
            results.Where(r => r.Kind == "scene" && o.Rounds > 1).GroupBy(r => r.Name).Select(s => MedianRow(o, s)));

        if (results.Any(r => r.Ratio != null))
            Console.WriteLine("x: times as fast as the faster valid stock engine; *: none was valid.");
        string?[] modes = [$"seed {o.Seed}", $"scale {o.Scale}", o.Easy ? "EASY SETTINGS" : null,
            o.RealTime ? "real time" : null, .. Settings(o)];
        Console.WriteLine($"{string.Join(", ", modes.Where(m => m != null))}; took {seconds:F0} s");
    }

    static string[] SceneRow(Result r)
    {
        Timing? t = r.Timing;
        double?[] times = [t?.MeanMs, t?.P99Ms, t?.CpuMeanMs, t?.CpuP99Ms, t?.LoadMs, t?.AddedRssMb];
        double?[] ratios = [r.Ratio?.Mean, r.Ratio?.P99, r.Ratio?.Cpu];
        return
        [
            r.Name, r.Engine,
            .. times.Select(v => v == null ? "-" : Figure.Text(v)),
            .. ratios.Select(v => v == null ? "-" : $"{v:F2}{(r.Ratio!.AgainstValid ? "" : "*")}"),
            Status(r) + (r.EarlierCrashes > 0 ? $" (try {r.EarlierCrashes + 1})" : "") + (r.Ok ? "" : $": {r.Reason}"),
        ];
    }

    /// <summary>A scene's medians, over the rounds in which it was valid.</summary>
    static string[] MedianRow(Options o, IGrouping<string, Result> scene)
    {
        static string Median(IEnumerable<double> values) => Figure.Text(Meter.Percentile(values, 0.5));

        var valid = scene.Where(r => r.Ok).ToLookup(r => r.Engine);
        double[] ratios =
            [.. valid[o.Engines[^1]].Where(r => r.Ratio?.AgainstValid == true).Select(r => r.Ratio!.Mean)];
        return
        [
            scene.Key,
            .. o.Engines.Select(e => valid.Contains(e) ? Median(valid[e].Select(r => r.Timing!.MeanMs)) : "invalid"),
            ratios.Length == 0 ? "-" : $"{Median(ratios)} ({Figure.Text(ratios.Min())} to {Figure.Text(ratios.Max())})",
        ];
    }

    static string Status(Result r) => r.Ok || r.Status == "n/a" ? r.Status : r.Status.ToUpperInvariant();

    static string[] Settings(Options o) => o.Settings.Select(s => $"{s[0]}.{s[1]}={s[2]}").ToArray();

    // Aligned Markdown. The last column is free text and is not padded.
    static void PrintTable(string[] head, IEnumerable<string[]> body)
    {
        List<string[]> rows = [head, .. body];
        if (rows.Count == 1) return;
        int[] widths = head.Select((_, c) => c == head.Length - 1 ? 3 : rows.Max(row => row[c].Length)).ToArray();
        rows.Insert(1, widths.Select(w => new string('-', w)).ToArray());
        foreach (string[] row in rows)
            Console.WriteLine($"| {string.Join(" | ", row.Select((cell, c) => cell.PadRight(widths[c])))} |");
        Console.WriteLine();
    }
}
