using System.Diagnostics;
using System.Text.Json;

namespace Heft.Tests.Rig;

static class Program
{
    /// <summary>Takes the options, and in a child process also the name of its one trial.</summary>
    static int Main(string[] args)
    {
        Options options = JsonSerializer.Deserialize<Options>(args[0])!;
        try
        {
            if (args is [_, string trial]) RunOne(options, trial);
            return RunAll(options) ? 0 : 1;
        }
        catch (Disappointment problem)
        {
            Console.Error.WriteLine(problem.Message);
            return 2;
        }
    }

    /// <summary>The engines take turns at each trial.</summary>
    /// <returns>Whether the last of them did well everywhere.</returns>
    static bool RunAll(Options options)
    {
        var watch = Stopwatch.StartNew();
        List<Result> results =
        [
            .. from round in Enumerable.Range(1, options.Rounds)
            from trial in options.SelectTrials()
            from engine in options.Engines
            select Attempt(trial, engine, round, options),
        ];
        Report.AddRatios(results);
        bool ok = results.Where(r => r.Engine == options.Engines[^1]).All(r => r.Ok);
        if (options.Json) Report.PrintJson(options, results, ok, watch.Elapsed.TotalSeconds);
        else Report.PrintTables(options, results, watch.Elapsed.TotalSeconds);
        return ok;
    }

    static Result Attempt(Trial trial, string engine, int round, Options options)
    {
        // ubODE crashes at random where a box meets a mesh. Retrying keeps that from lowering the bar.
        int attempts = trial is SpeedScene && Report.StockEngines.Contains(engine) ? 4 : 1;
        Result result = ChildProcess.Run(trial, engine, options);
        for (int crashes = 1; result.Status == "crash" && crashes < attempts; crashes++)
        {
            result = ChildProcess.Run(trial, engine, options);
            result.EarlierCrashes = crashes;
        }
        result.Round = round;
        Console.Error.WriteLine($"{trial.Name} on {engine}: {result.Status} ({result.Seconds:F1} s)");
        return result;
    }

    /// <summary>Ends the process.</summary>
    static void RunOne(Options options, string name)
    {
        ChildProcess.EndWithParent();
        Trial trial = Catalog.All().Single(t => t.Name == name);
        Result result;
        try { result = trial.Run(options); }
        catch (Exception e)
        {
            Console.Error.WriteLine(e);
            e = e.GetBaseException();
            result = new Result { Status = "error", Reason = $"{e.GetType().Name}: {e.Message}" };
        }
        Console.WriteLine($"\n{ChildProcess.Marker}{JsonSerializer.Serialize(result)}");
        Environment.Exit(0); // an engine may leave threads behind
    }
}
