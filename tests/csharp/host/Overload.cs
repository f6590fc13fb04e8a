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

    public static void ACreatureThatIsGivenAwayIsMadeAnewWhereItStands()
    {
        using var region = new Region();
        var (pet, part) = ((PrimActor)region.AddCube(At(0, 0, 1)), new SceneObjectPart { OwnerID = UUID.Random() });
        pet.Meet(part);
        pet.BecomeCharacter(part, new(System.Collections.Immutable.ImmutableDictionary<CharacterOption, float>.Empty));
        region.Run(1);
        (ulong character, Vector3 place) = (pet.Character.id, pet.Position);
        pet.NoticeOwner();
        region.Run(1);
        Expect.That(character != 0 && pet.Character.id == character);
        part.OwnerID = UUID.Random();
        pet.NoticeOwner();
        region.Run(1);
        Expect.That(pet.Character.id != 0 && pet.Character.id != character);
        Expect.Near(Vector3.Distance(pet.Position, place), 0, 0.001);
    }

    public static void MeshingIsChargedToThePrimThatFirstNeedsAShape()
    {
        using var region = new Region();
        (UUID builder, UUID copier) = (UUID.Random(), UUID.Random());
        void Build(UUID owner, string name, int hollow) => Owned(region.Add(At(0, 0, 5), Vector3.One, shape:
            Models.Classic(OpenSim.Framework.ProfileShape.Circle, OpenSim.Framework.Extrusion.Curve1,
                shape => shape.ProfileHollow = (ushort)(1000 * hollow))), owner, name);
        for (int hollow = 1; hollow <= 20; hollow++) Build(builder, "Ring", hollow);
        Build(copier, "Copy", 1);
        string top = Commands.Top(region.Physics);
        Expect.That(top.Contains($"Meshing for 20 prims, most for \"Ring\", owned by {builder}"), top);
        Expect.That(!top.Contains("Meshing for \"Copy\""), top);
    }

    public static void AChargeFadesAndASteadyOneShowsAsItsShareOfTheTime()
    {
        (var sheet, DateTime noon) = (new Timesheet<string>("Rays", _ => null), new DateTime(2026, 1, 1, 12, 0, 0));
        for (int tenth = 0; tenth < 1000; tenth++)
            sheet.Charge("radar", TimeSpan.FromMilliseconds(1), noon.AddSeconds(0.1 * tenth));
        // A hundredth of a tick of 20 ms is 8,000 units of 25 ns. It swings by a tenth as it fades once a second.
        Expect.Near(sheet.Causes(50, noon.AddSeconds(100)).Single().Work, 8000, 500);
        Expect.Equal(sheet.Causes(50, noon.AddMinutes(5)).Count, 0);
    }

    public static void AnOwnersJobsDoNotWaitForAnothersBacklog()
    {
        (FairQueue queue, UUID griefer, UUID other) = (new(threads: 1), UUID.Random(), UUID.Random());
        using var open = new ManualResetEventSlim();
        using var done = new System.Collections.Concurrent.BlockingCollection<UUID>();
        void Add(UUID owner) => queue.Add(owner, () =>
        {
            open.Wait();
            Thread.Sleep(1);
            done.Add(owner);
        });
        for (int job = 0; job < 50; job++) Add(griefer);
        Add(other);
        open.Set();
        Expect.That(Enumerable.Range(0, 51).Select(_ => done.Take()).ToList().IndexOf(other) <= 1);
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
        Expect.That(governor.Measure(500_000, 2_500_000, 5, 1, 0.25, 0.125));
        Expect.Near(governor.Budget(500_000), 100_000, 1);
        Expect.That(!governor.Measure(500_000, 1000, 5, 1, 0.5, 0.125));
        for (int frame = 0; frame < 100; frame++) governor.Measure(500_000, 500_000, 5, 1, 0.025, 0.125);
        Expect.Near(governor.Budget(500_000), 200_000, 20_000);
        Expect.That(governor.Budget(50_000) == 50_000 && governor.Budget(0) == 0);
    }

    public static void TheBudgetIsHalvedWhileAllWaitsAndComesBack()
    {
        var governor = new Governor();
        // At 25 ns a unit, a fifth of a frame of 0.125 s holds five ticks of 200,000.
        foreach (var (dilation, budget) in new[] { (1, 400_000), (0, 200_000), (0.5, 300_000), (1, 400_000) })
        {
            Expect.That(governor.Measure(500_000, 2_000_000, 5, dilation, 0.05, 0.125));
            Expect.Near(governor.Budget(500_000), budget, 1);
        }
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
