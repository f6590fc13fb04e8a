using OpenMetaverse;
using OpenSim.Region.Framework.Scenes;
using OpenSim.Region.PhysicsModule.Heft;
using static Heft.Tests.Region;

namespace Heft.Tests;

static class Overload
{
    static PhysicsActor Owned(PhysicsActor actor, UUID owner, string name)
    {
        ((PrimActor)actor).Meet(new SceneObjectPart { OwnerID = owner, Name = name });
        return actor;
    }

    public static void AnOwnersSwarmIsSlowedAndNamedAndAnothersSledAmongItIsNot()
    {
        using var region = new Region(settings: "WorkBudget = 4000\nAllowSleep = false\nLinearDrag = 0");
        (UUID griefer, UUID driver) = (UUID.Random(), UUID.Random());
        for (int i = 0; i < 900; i++)
            Owned(region.AddCube(At(2 * (i % 30), 2 * (i / 30), 0.5f)), griefer, "Noisy cube");
        PhysicsActor sled = Owned(region.AddCube(At(1, 1, 3)), driver, "Sled");
        (sled.Buoyancy, sled.Velocity) = (1, new(2, 0, 0));
        region.Run(5);
        Expect.Near(sled.Position.X, 139, 0.01);
        Expect.That(region.Physics.TimeDilation < 0.9);
        foreach (string report in new[] { Commands.Top(region.Physics), Commands.Lag(region.Physics) })
            Expect.That(report.Contains($"All 900 awake, slowed or edited, owned by {griefer}")
                && report.Contains("Noisy cube"));
        Expect.That(Commands.Inspect(region.Physics, "noisy").Contains("Noisy cube"));
    }

    public static void AFaultOrALongFrameSavesTheLastSecondsAndOnlyTenFilesAreKept()
    {
        if (Directory.Exists(History.Folder)) Directory.Delete(History.Folder, recursive: true);
        using var region = new Region(settings: "RollingRecording = 2");
        region.AddCube(At(0, 0, 30));
        region.Run(1);
        region.Physics.History.Saving.Wait();
        int Saved() => Directory.Exists(History.Folder) ? Directory.GetFiles(History.Folder).Length : 0;
        int before = Saved();
        heft_world_inject_fault(region.Physics.World);
        region.Run(1);
        Expect.That(Saved() > before);
        File.WriteAllText(Path.Combine(History.Folder, "kept.heft"), "");
        for (int minute = 60; minute < 200; minute++)
        {
            lock (region.Physics.Gate) region.Physics.History.SaveSoon(DateTime.UtcNow.AddMinutes(minute), "a test");
            region.Physics.History.Saving.Wait();
            if (minute == 79) Expect.That(Saved() <= before + 5);
        }
        Expect.Equal(Saved(), 11);
        Directory.Delete(History.Folder, recursive: true);
    }

    public static void TheBudgetFollowsTheMachineUnderACeiling()
    {
        var governor = new Governor();
        // At 100 ns a unit, two fifths of a frame of 0.125 s hold five ticks of 100,000.
        Expect.That(governor.Measure(500_000, 2_500_000, 5, 0.25, 0.125));
        Expect.Near(governor.Budget(500_000), 100_000, 1);
        Expect.That(!governor.Measure(500_000, 1000, 5, 0.5, 0.125));
        for (int frame = 0; frame < 100; frame++) governor.Measure(500_000, 500_000, 5, 0.025, 0.125);
        Expect.Near(governor.Budget(500_000), 200_000, 20_000);
        Expect.That(governor.Budget(50_000) == 50_000 && governor.Budget(0) == 0);
    }

    public static void TheWorstFrameOfEachMinuteIsKeptForSomeHours()
    {
        (LagLog log, DateTime noon) = (new(), new DateTime(2026, 1, 1, 12, 0, 0));
        foreach (var (second, length) in new[] { (1, 0.2), (2, 0.5), (3, 0.3), (70, 0.1), (3600, 0.4) })
            if (log.Wants(noon.AddSeconds(second), length)) log.Add(new(noon.AddSeconds(second), length, "", 1, []));
        Expect.That(log.Worst(noon.AddHours(2)).Select(frame => frame.Seconds).SequenceEqual([0.5, 0.4, 0.1]));
        Expect.Equal(log.Worst(noon.AddHours(LagLog.Hours + 0.5)).Length, 1);
    }
}
