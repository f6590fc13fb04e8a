using System.Reflection;
using log4net.Appender;
using log4net.Config;
using log4net.Layout;
using Nini.Config;
using OpenSim.Framework;
using OpenSim.Framework.Console;
using OpenSim.Region.Framework.Interfaces;

namespace Heft.Tests.Rig;

/// <summary>
/// The server's settings and physics modules. As in the server, every module is started and picks itself by name.
/// </summary>
static class Engine
{
    public static string Name { get; private set; } = null!;
    public static IConfigSource Config { get; private set; } = null!;
    static Type[] moduleTypes = [];

    public static void Load(Options options, bool forSpeed)
    {
        Name = options.Engines.Single();
        BasicConfigurator.Configure(log4net.LogManager.GetRepository(typeof(Engine).Assembly), new ConsoleAppender
        {
            Layout = new PatternLayout("%level %message%newline"),
            Threshold = options.Verbose ? log4net.Core.Level.Info : log4net.Core.Level.Warn,
        });
        MainConsole.Instance = new MockConsole();

        Config = new IniConfigSource("OpenSimDefaults.ini");
        Set("Startup", "physics", Name);
        if (Name == "BulletSim") Set("Startup", "meshing", "Meshmerizer"); // it refuses the default mesher
        // BulletSim crashes on some frames with more than its default 2,048 collisions.
        if (forSpeed) Set("BulletSim", "MaxCollisionsPerFrame", "65536");
        if (forSpeed) Set("Heft", "Threads", "1"); // as the others have
        foreach (string[] setting in options.Settings) Set(section: setting[0], key: setting[1], value: setting[2]);

        moduleTypes =
            Directory.GetFiles(".", "OpenSim.Region.PhysicsModule.*.dll").Order().SelectMany(ModulesIn).ToArray();
    }

    public static INonSharedRegionModule[] NewModules() =>
        moduleTypes.Select(type => (INonSharedRegionModule)Activator.CreateInstance(type)!).ToArray();

    static void Set(string section, string key, string value) =>
        (Config.Configs[section] ?? Config.AddConfig(section)).Set(key, value);

    static Type[] ModulesIn(string file)
    {
        try
        {
            return Assembly.LoadFrom(file).GetTypes()
                .Where(type => type.IsAssignableTo(typeof(INonSharedRegionModule)))
                .Where(type =>
                    type.CustomAttributes.Any(a => a.AttributeType.FullName == "Mono.Addins.ExtensionAttribute"))
                .ToArray();
        }
        catch (Exception e) when (e is ReflectionTypeLoadException or BadImageFormatException or IOException)
        {
            Console.Error.WriteLine($"cannot load {file}: {e.Message}"); // one broken engine must not stop the others
            return [];
        }
    }
}
