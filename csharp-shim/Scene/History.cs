using System.Text.RegularExpressions;
using static System.FormattableString;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>Saves the rolling recording when a frame runs long or a fault is caught. The gate guards it.</summary>
sealed class History(HeftScene scene)
{
    /// <summary>In memory. A file is far smaller, but for the shapes that it holds.</summary>
    public const nuint MostBytes = 200_000_000;
    public const string Folder = "heft-recordings";
    const int MostFiles = 10;
    static readonly TimeSpan LeastInterval = TimeSpan.FromMinutes(10);

    DateTime lastLongFrame, lastFault;

    /// <summary>The save that was last begun.</summary>
    public Task Saving { get; private set; } = Task.CompletedTask;

    /// <summary>On another thread, so that the next frame does not run long for it.</summary>
    public void SaveSoon(DateTime now, string reason)
    {
        if (IsDue(ref lastLongFrame, now)) Saving = Task.Run(() => Save(now, reason, namesOwners: true));
    }

    /// <summary>At once, since the world is about to go. Owners' names could keep the frame waiting for the grid.</summary>
    public void SaveFault(DateTime now)
    {
        if (IsDue(ref lastFault, now)) Save(now, "a fault", namesOwners: false);
    }

    bool IsDue(ref DateTime last, DateTime now)
    {
        if (scene.Settings.RollingRecording.Value == 0 || now - last < LeastInterval) return false;
        last = now;
        return true;
    }

    void Save(DateTime at, string reason, bool namesOwners)
    {
        try
        {
            // Two regions' names may fold alike.
            string region = $"{TypedText.Fold(scene.RegionName)}-{scene.Host.RegionInfo.RegionID.ToString()[..8]}";
            string folder = Directory.CreateDirectory(Folder).FullName;
            string file = Path.Combine(folder, Invariant($"{region}-{at:yyyyMMdd-HHmmss-fff}.heft"));
            if (namesOwners) scene.Recorder.NameOwners();
            Log.Info($"{scene.RegionName} had {reason}. {scene.Recorder.SaveRecent(file)}");
            var own = new Regex($@"^{Regex.Escape(region)}-\d{{8}}-\d{{6}}-\d{{3}}\.heft$");
            var saved = Directory.GetFiles(folder).Where(path => own.IsMatch(Path.GetFileName(path)));
            foreach (string old in saved.OrderDescending(StringComparer.Ordinal).Skip(MostFiles)) File.Delete(old);
        }
        catch (Exception problem) when (problem is IOException or UnauthorizedAccessException)
        {
            Log.Warn($"The rolling recording of {scene.RegionName} could not be saved: {problem.Message}");
        }
    }
}
