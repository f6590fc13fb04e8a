using System.Diagnostics;
using OpenSim.Framework;

namespace Heft.Tests.Rig;

/// <summary>
/// The host's clock. ubODE ignores Simulate's argument and paces itself by Util.GetTimeStamp, so to run frames back to
/// back the rig rescales that clock: it gains exactly one frame per frame. The millisecond clock, by which ubODE drops
/// work when late, stands still. In real time neither is touched.
/// </summary>
static class Clock
{
    public const float Frame = 0.0909f;
    public static bool RealTime;
    static double seconds, frameStartMs;

    public static int Frames(float duration) => (int)Round(duration / Frame);

    public static void Hold()
    {
        if (RealTime) return;
        Util.TimeStampClockPeriod = seconds / Stopwatch.GetTimestamp();
        Util.TimeStampClockPeriodMS = 0;
    }

    /// <summary>Starts a frame. In real time this sleeps as the heartbeat does; a late frame is not made up.</summary>
    public static void NextFrame()
    {
        seconds += Frame;
        if (!RealTime) return;
        Thread.Sleep((int)Math.Max(0, Math.Round(frameStartMs + Frame * 1e3 - Meter.WallMs)));
        frameStartMs = Meter.WallMs;
    }
}
