namespace Heft.Tests.Rig;

/// <summary>The outcome of one trial on one engine, and one entry of the JSON report.</summary>
sealed class Result
{
    public string Kind { get; set; } = "";
    public string Name { get; set; } = "";
    public string Engine { get; set; } = "";
    public int Round { get; set; }
    /// <summary>valid, invalid, pass, fail, n/a, error, crash, timeout or memory</summary>
    public string Status { get; set; } = "";
    public bool Ok => Status is "valid" or "pass";
    public string Reason { get; set; } = "";
    public List<Figure> Figures { get; set; } = [];
    public Timing? Timing { get; set; }
    public Ratio? Ratio { get; set; }
    public int EarlierCrashes { get; set; }
    public double Seconds { get; set; }
}

/// <summary>A measured value and its limit. A figure with no limit is only for information.</summary>
sealed record Figure(string Name, double? Value, string Unit, double? Min, double? Max)
{
    public bool Ok => (Min == null || Value >= Min) && (Max == null || Value <= Max);

    public override string ToString()
    {
        string limit = Ok ? "" : Min != null ? $" (min {Text(Min)})" : $" (max {Text(Max)})";
        return $"{Name} {Text(Value)} {Unit}".TrimEnd() + limit;
    }

    public static string Text(double? v) => v == null ? "not finite" : Math.Abs(v.Value) switch
    {
        >= 1e7 => $"{v:G2}",
        >= 100 => $"{v:F0}",
        >= 10 => $"{v:0.#}",
        >= 1 => $"{v:0.##}",
        _ => $"{v:0.###}",
    };
}

sealed record Timing(int Frames, double MeanMs, double P99Ms, double CpuMeanMs, double CpuP99Ms, double LoadMs,
    double AddedRssMb);

/// <summary>The reference engine's time over this engine's: above 1 is faster.</summary>
sealed record Ratio(string Against, bool AgainstValid, double Mean, double P99, double Cpu);
