using log4net;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>Heft's lines in OpenSim's log.</summary>
static class Log
{
    const int LinesPerWindow = 10;
    const long WindowMs = 10_000;

    static readonly ILog sink = LogManager.GetLogger(typeof(HeftModule));
    static readonly object gate = new();
    static long windowStart = -WindowMs;
    static int written, dropped;

    public static void Info(string message) => sink.Info("[HEFT]: " + message);

    public static void Warn(string message) => sink.Warn("[HEFT]: " + message);

    public static void Error(string message) => sink.Error("[HEFT]: " + message);

    /// <summary>A warning that a script could cause in a loop, and that is dropped if there are too many.</summary>
    public static void Limited(string message)
    {
        lock (gate)
        {
            if (Environment.TickCount64 - windowStart >= WindowMs)
                (windowStart, written) = (Environment.TickCount64, 0);
            if (written >= LinesPerWindow)
            {
                dropped++;
                return;
            }
            if (dropped > 0) message += $" ({dropped} earlier warnings were left out)";
            (written, dropped) = (written + 1, 0);
        }
        Warn(message);
    }

    public static void FromLibrary(uint level, string message)
    {
        if (level == HEFT_LOG_ERROR) Error(message);
        else if (level == HEFT_LOG_WARNING) Limited(message);
        else Info(message);
    }
}
