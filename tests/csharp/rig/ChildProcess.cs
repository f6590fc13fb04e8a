using System.Diagnostics;
using System.Runtime.InteropServices;
using System.Text.Json;

namespace Heft.Tests.Rig;

/// <summary>
/// Runs one trial in a process of its own, so that a crash, a hang or runaway memory is just a result.
/// </summary>
static class ChildProcess
{
    public const string Marker = "RIG-RESULT ";
    const string StageMarker = "RIG-STAGE ";
    const double MaxRssMb = 3000;

    /// <summary>In the child: makes sure that a hung engine does not outlive the rig.</summary>
    public static void EndWithParent() => prctl(1, 9); // PR_SET_PDEATHSIG, SIGKILL
    [DllImport("libc")] static extern int prctl(int option, nuint value);

    /// <summary>In the child: says what it is about to do, for the report should it die there.</summary>
    public static void Announce(string stage) => Console.WriteLine(StageMarker + stage);

    public static Result Run(Trial trial, string engine, Options options)
    {
        string own = JsonSerializer.Serialize(options with { Engines = [engine] });
        var start = new ProcessStartInfo(Environment.ProcessPath!, [typeof(Program).Assembly.Location, own, trial.Name])
        {
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        string? json = null, stage = null;
        string lastWords = "";
        void Heard(object sender, DataReceivedEventArgs line)
        {
            if (string.IsNullOrWhiteSpace(line.Data)) return;
            if (line.Data.StartsWith(Marker)) { json = line.Data[Marker.Length..]; return; }
            if (line.Data.StartsWith(StageMarker)) stage = line.Data[StageMarker.Length..];
            else if (!char.IsWhiteSpace(line.Data[0])) lastWords = line.Data; // skips stack traces
            if (options.Verbose) Console.Error.WriteLine($"  | {line.Data}");
        }

        var watch = Stopwatch.StartNew();
        using Process child = Process.Start(start)!;
        child.OutputDataReceived += Heard;
        child.ErrorDataReceived += Heard;
        child.BeginOutputReadLine();
        child.BeginErrorReadLine();

        Result? result = Supervise(child, options.Timeout ?? trial.Timeout * Max(1, options.Scale));
        child.WaitForExit();
        result ??= json != null && child.ExitCode == 0
            ? JsonSerializer.Deserialize<Result>(json)!
            : new Result { Status = "crash",
                Reason = $"{Ending(child.ExitCode)} {lastWords[..Math.Min(140, lastWords.Length)]}".Trim() };
        if (stage != null && result.Figures.Count == 0) result.Reason = $"at {stage}: {result.Reason}";
        (result.Kind, result.Name, result.Engine) = (trial.Kind, trial.Name, engine);
        result.Seconds = Math.Round(watch.Elapsed.TotalSeconds, 1);
        return result;
    }

    static string Ending(int exitCode) =>
        exitCode switch { 134 => "SIGABRT", 139 => "SIGSEGV", _ => $"exit code {exitCode}" };

    // Returns null if the child ended by itself.
    static Result? Supervise(Process child, double timeout)
    {
        var watch = Stopwatch.StartNew();
        while (!child.WaitForExit(100))
        {
            Result? verdict =
                watch.Elapsed.TotalSeconds > timeout
                    ? new() { Status = "timeout", Reason = $"still running after {timeout:0.#} s" } :
                Meter.RssMb(child.Id) > MaxRssMb ? new() { Status = "memory", Reason = $"over {MaxRssMb} MB" } : null;
            if (verdict == null) continue;
            child.Kill();
            return verdict;
        }
        return null;
    }
}
