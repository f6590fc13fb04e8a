using System.Reflection;
using System.Text.RegularExpressions;
using OpenSim.Region.PhysicsModule.Heft;

namespace Heft.Tests;

/// <summary>The host's base classes fail silently, so every member must be overridden or be left on purpose.</summary>
static class Members
{
    /// <summary>Their bodies in the base class do the job.</summary>
    static readonly string[] Inherited =
    [
        "RequestPhysicsterseUpdate()", "RaiseOutOfBounds(1)", "SendCollisionUpdate(1)", "TriggerPhysicsBasedRestart()",
        "AddAvatar(5)",
    ];

    /// <summary>Only the stock engines call these, on themselves.</summary>
    static readonly string[] NeverCalled =
    [
        "AddPrimShape(6)", "AddPhysicsActorTaint(1)", "GetResults()", "IsThreaded", "BoxProbe(5)", "SphereProbe(4)",
        "PlaneProbe(4)",
        "getContactData(1)", "AddCollisionEvent(2)", "AddVDTCCollisionEvent(2)", "SimulationSuspended", "StreamCost",
    ];

    static readonly string[] ForPrimsOnly =
    [
        "Building", "Phantom", "IsVolumeDtc", "PhysicsShapeType", "CrossingStart()", "SetMaterial(1)", "Density",
        "GravModifier", "Friction",
        "Restitution", "SetVehicle(1)", "PhysicsCost", "rootVelocity", "FloatOnWater", "GetInertiaData()",
        "SetInertiaData(1)", "ParentActor",
        "Extension(2)",
    ];

    public static void TheSceneHandlesEveryMember() => Check(typeof(HeftScene), typeof(PhysicsScene), "Extension(2)");

    public static void APrimHandlesEveryMember() => Check(typeof(PrimActor), typeof(PhysicsActor), "setAvatarSize(2)");

    public static void AnAvatarHandlesEveryMember() =>
        Check(typeof(AvatarActor), typeof(PhysicsActor), [.. ForPrimsOnly, "LocalID"]);

    static void Check(Type own, Type host, params string[] alsoLeft)
    {
        var unhandled = own.GetMethods(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
            .Where(method => method.IsVirtual && method.DeclaringType == host)
            .Select(method =>
                method.IsSpecialName ? method.Name[4..] : $"{method.Name}({method.GetParameters().Length:#})")
            .Except([.. Inherited, .. NeverCalled, .. alsoLeft]);
        Expect.Equal(string.Join(", ", unhandled), "", "unhandled");
    }
}

static class Configuration
{
    public static void TheExampleShowsEveryKeyWithItsDefault()
    {
        string example = File.ReadAllText(Path.Combine(Program.Checkout, "csharp-shim", "Heft.ini.example"))
            .Split("[ExtendedPhysics]")[0];
        var shown = Regex.Matches(example, @"^ +; (\w+ = \S+)", RegexOptions.Multiline)
            .Select(match => match.Groups[1].Value);
        Expect.Equal(string.Join("; ", shown),
            string.Join("; ", new Settings().All.Select(setting => $"{setting.Name} = {setting.Text}")));
    }

    public static void KeysAreForgivenAndMisspeltOnesAreNamed()
    {
        var warnings = new List<string>();
        var settings =
            Settings.Read(Region.Ini("[HEFT]\n max_speed=\"12,5\" ; slow\nGravety = -1\nThreads = many"), warnings.Add);
        Expect.Equal((settings.MaxSpeed.Value, settings.Gravity.Value, settings.Threads.Value, warnings.Count),
            (12.5f, -9.8f, 0u, 2));
        Expect.That(warnings[0].Contains("Gravety") && warnings[0].EndsWith("Did you mean Gravity?"));
    }

    public static void TheConsoleRecordsAndDrawsWithNames()
    {
        using var region = new Region();
        region.AddCube(Region.At(0, 0, 5));
        Expect.That(Commands.Record(region.Physics, ["start", "test.heft", "1,5"]).Contains("up to 1.5 MB"));
        region.AddCube(Region.At(5, 0, 5)).SOPName = "Late";
        region.Run(1);
        Expect.That(Commands.Record(region.Physics, ["stop"]).Contains("Recorded 11 frames"));
        Expect.That(Commands.Record(region.Physics, ["start", "test.heft"]).Contains("exists"));

        Commands.Record(region.Physics, ["start", "short.heft", "0.01"]);
        for (int i = 0; i < 5000; i++) region.Add(Region.At(0, 0, 20 + i), Vector3.One);
        region.Run(1);
        Expect.Equal(Logged.Count("Test: Stopped ("), 1);

        Commands.View(region.Physics, ["test.html"]);
        Expect.That(File.ReadAllText("test.html").Contains("\"Late\""));
        File.Delete("test.heft");
        File.Delete("short.heft");
        File.Delete("test.html");
    }

    public static void TheConsoleTunesARunningRegion()
    {
        using var region = new Region();
        PhysicsActor cube = region.AddCube(Region.At(0, 0, 50));
        Expect.That(region.Physics.SetPhysicsParameter("gravity", "-2", 0)
            && !region.Physics.SetPhysicsParameter("gravity", "up", 0));
        Expect.That(region.Physics.GetPhysicsParameter("Gravity", out string value) && value == "-2");
        region.Run(1);
        Expect.Near(cube.Velocity.Z, -2, 0.01);
        Expect.That(region.Physics.GetTopColliders().ContainsKey(cube.LocalID));
        Expect.That(Commands.Status(region.Physics).Contains("1 awake")
            && Commands.Top(region.Physics).Contains("Thing"));
        Expect.That(Commands.Inspect(region.Physics, "thing") is var text && text.Contains("1000 kg")
            && text.Contains("it moves"));

        region.Physics.SetPhysicsParameter("ReportedEngineType", "ubode", 0);
        Expect.That(region.Physics.EngineType == "ubODE" && region.Physics.EngineName.StartsWith("Heft "));
    }
}
