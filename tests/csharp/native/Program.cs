using System.Globalization;
using System.Runtime.InteropServices;
using OpenSim.Region.PhysicsModule.Heft;

namespace Heft.Tests;

static class Program
{
    /// <summary>Holds the library in <c>lib64</c>, and the C compiler's layouts.</summary>
    public static string Stage = "";

    static int Main(string[] arguments)
    {
        Stage = arguments[0];
        return Harness.Run(Console.Out, typeof(Loading), typeof(Declarations), typeof(Typing));
    }
}

static class Loading
{
    public static void AMissingOrBrokenLibraryIsNamedInOneLine()
    {
        string bin = Path.Combine(Program.Stage, "broken"), file = Path.Combine(bin, "lib64", Library.FileName);
        string Complaint()
        {
            try
            {
                Library.Load(bin, (_, _) => { });
                return "";
            }
            catch (DllNotFoundException problem)
            {
                Expect.That(problem.Message.StartsWith(file) && problem.Message.Contains(
                    "Install") && !problem.Message.Contains('\n'), problem.Message);
                return problem.Message;
            }
        }

        Expect.That(Complaint().Contains("is missing"));
        Directory.CreateDirectory(Path.GetDirectoryName(file)!);
        File.WriteAllText(file, "not a library");
        Expect.That(Complaint().Contains("cannot be loaded"));
        File.Copy(Directory.GetFiles(RuntimeEnvironment.GetRuntimeDirectory(), "*System.IO.Compression.Native*")[0],
            file, overwrite: true);
        Expect.That(Complaint().Contains("interface version 0.0"));
    }
}

static unsafe class Declarations
{
    static readonly List<string> log = [];

    static Declarations() => Library.Load(Program.Stage, (_, line) => log.Add(line));

    public static void EveryStructIsLaidOutAsInC()
    {
        var inC = File.ReadLines(Path.Combine(Program.Stage, "layout.txt")).Select(line => line.Split(' '))
            .ToDictionary(words => words[0], words => int.Parse(words[1]));
        Type[] structs =
            [.. typeof(Api).Assembly.GetTypes().Where(type => type.IsValueType && type.Name.StartsWith("Heft"))];
        Expect.That(structs.Contains(typeof(HeftTouch)));
        foreach (Type type in structs)
        {
            Expect.Equal(Marshal.SizeOf(type), inC[type.Name], type.Name);
            foreach (var field in type.GetFields())
                Expect.Equal((int)Marshal.OffsetOf(type, field.Name), inC[$"{type.Name}.{field.Name}"],
                    $"{type.Name}.{field.Name}");
        }
    }

    public static void EveryCallIsInTheLibrary() => Marshal.PrelinkAll(typeof(Api));

    public static void ABallFallsAndAFaultReachesTheLog()
    {
        HeftWorld world;
        HeftBody ball;
        HeftFrame frame;
        HeftBodyDef def = Defaults.Body;
        (def.type, def.geometry.kind, def.geometry.data.sphere.radius, def.user_data) =
            (HEFT_BODY_DYNAMIC, HEFT_GEOMETRY_SPHERE, 1, 42);
        Expect.Equal(heft_world_create(null, &world), HEFT_OK);
        Expect.Equal(heft_body_create(world, &def, &ball), HEFT_OK);
        Expect.Equal(heft_world_step(world, 1, &frame, (nuint)sizeof(HeftFrame)), HEFT_OK);
        HeftBodyUpdate update = frame.bodies.At<HeftBodyUpdate>(0);
        Expect.Equal((frame.bodies.Count, update.user_data), (1, 42ul));
        Expect.Near(update.state.pose.position.z, -4.9, 0.05);

        Expect.Equal(heft_body_set_mass(world, ball, float.NaN), HEFT_INVALID_ARGUMENT);
        Expect.That(Library.LastError.Contains("mass"));
        heft_world_inject_fault(world);
        Expect.Equal(heft_world_step(world, 1, null, 0), HEFT_INTERNAL_ERROR);
        Expect.That(log.Exists(line => line.Contains("internal error")));
        Expect.Equal(heft_world_destroy(world), HEFT_OK);
    }
}

static class Typing
{
    static Typing() => CultureInfo.CurrentCulture = new CultureInfo("")
    {
        NumberFormat = { NumberDecimalSeparator = ",", NumberGroupSeparator = "." },
    };

    public static void NumbersAreReadAsTyped()
    {
        foreach (string typed in new[] { "-3.5", "-3,5", " \"-3.5\" ", "'-3,50'", "“−3.5”", "- 3.5", "-35e-1",
            "-3.5 # Mars", "-3.5 // Mars" })
        {
            var setting = new NumberSetting("Gravity", -9.8f, -100, 0, "");
            Expect.Equal((setting.Set(typed), setting.Text), (null, "-3.5"), typed);
        }
        foreach (string typed in new[] { "250000", "250,000", "250.000", "250 000", "250_000", "2.5e5" })
        {
            var setting = new CountSetting("WorkBudget", 1, 0, 1_000_000, "");
            Expect.Equal((setting.Set(typed), setting.Value), (null, 250_000u), typed);
        }
    }

    public static void ARefusalNamesTheKeyTheValueAndTheDefault()
    {
        foreach (string typed in new[] { "fast", "", "NaN", "1,500", "-1", "3000", "1.2.3", "5 km/h" })
        {
            var setting = new NumberSetting("MaxSpeed", 2.5f, 1, 2000, "");
            Expect.Equal(setting.Set(typed),
                $"MaxSpeed = \"{typed}\" is not a number from 1 to 2000. Using MaxSpeed = \"2.5\".");
        }
    }

    public static void WordsAreReadInAnyCase()
    {
        var (sleep, model) =
            (new SwitchSetting("AllowSleep", true, ""), new ChoiceSetting("VehicleModel", ["ubODE", "SecondLife"], ""));
        Expect.Equal((sleep.Set("NO"), sleep.Value), (null, false));
        Expect.Equal((model.Set("\"second life\""), model.Value), (null, "SecondLife"));
    }
}
