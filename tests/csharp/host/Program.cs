using System.Runtime.CompilerServices;
using System.Runtime.Loader;
using log4net.Appender;
using log4net.Config;
using OpenSim.Region.PhysicsModule.Heft;

namespace Heft.Tests;

static class Program
{
    public static string Checkout = "";

    /// <summary>Takes the folder that holds the library, OpenSim's bin, and the checkout.</summary>
    static int Main(string[] arguments)
    {
        AssemblyLoadContext.Default.Resolving += (context, name) =>
            Path.Combine(arguments[1], name.Name + ".dll") is var file && File.Exists(file)
                ? context.LoadFromAssemblyPath(file) : null;
        Checkout = arguments[2];
        return Run(arguments[0]);
    }

    // Apart from Main, so that OpenSim's assemblies are not looked for before the resolver is in place.
    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Run(string stage)
    {
        BasicConfigurator.Configure(log4net.LogManager.GetRepository(typeof(Program).Assembly), Logged.Appender);
        Library.Load(stage, Log.FromLibrary);
        Type[] behaviour = [typeof(Geometry), typeof(Linksets), typeof(Scripts), typeof(Events), typeof(Avatars)];
        return Harness.Run(
            Console.Out,
            [typeof(Members), typeof(Configuration), .. behaviour, typeof(Recovery), typeof(Overload), typeof(Soak)]);
    }
}

static class Logged
{
    public static readonly MemoryAppender Appender = new();

    public static int Count(string words) => Appender.GetEvents().Count(entry => entry.RenderedMessage.Contains(words));
}
