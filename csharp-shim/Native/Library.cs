using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace OpenSim.Region.PhysicsModule.Heft.Native;

/// <summary>Finds, checks and binds the native library, once in a process.</summary>
static unsafe class Library
{
    const string Remedy = "Install Heft's files again, all from one release for this system, and restart.";

    static readonly object gate = new();
    static nint handle;
    static Action<uint, string>? log;

    public static string Version => Text(heft_version());

    public static string LastError => Text(heft_last_error());

    /// <summary>The library's name in <c>lib64</c>, after the pattern of OpenSim's own.</summary>
    public static string FileName =>
        OperatingSystem.IsWindows()
            ? $"heft-{Cpu}.dll"
            : $"libheft-{Cpu}.{(OperatingSystem.IsMacOS() ? "dylib" : "so")}";

    static string Cpu => RuntimeInformation.ProcessArchitecture switch
    {
        Architecture.X64 => "x86_64",
        var other => other.ToString().ToLowerInvariant(),
    };

    /// <exception cref="DllNotFoundException">With one line that names the file and the remedy.</exception>
    public static void Load(string binFolder, Action<uint, string> logger)
    {
        lock (gate)
        {
            if (handle != 0) return;
            handle = Open(Path.Combine(binFolder, "lib64", FileName));
            NativeLibrary.SetDllImportResolver(typeof(Library).Assembly, (name, _, _) => name == "heft" ? handle : 0);
            log = logger;
            heft_set_log_callback(&Forward, null, HEFT_LOG_INFO);
        }
    }

    static nint Open(string path)
    {
        if (!File.Exists(path)) throw new DllNotFoundException($"{path} is missing. {Remedy}");
        nint library;
        try
        {
            library = NativeLibrary.Load(path);
        }
        catch (Exception problem) when (problem is DllNotFoundException or BadImageFormatException)
        {
            string cause = problem.Message.Split('\n', StringSplitOptions.RemoveEmptyEntries)[^1].Trim();
            throw new DllNotFoundException($"{path} cannot be loaded ({cause}). {Remedy}");
        }
        bool isHeft = NativeLibrary.TryGetExport(library, nameof(heft_abi_version), out nint function);
        uint version = isHeft ? ((delegate* unmanaged[Cdecl]<uint>)function)() : 0;
        int major = (int)(version >> 16), minor = (int)(version & 0xffff);
        if (major == HEFT_ABI_MAJOR && minor.CompareTo((int)HEFT_ABI_MINOR) >= 0) return library;
        NativeLibrary.Free(library);
        throw new DllNotFoundException(
            $"{path} has interface version {major}.{minor}, but {HEFT_ABI_MAJOR}.{HEFT_ABI_MINOR} is needed. {Remedy}");
    }

    public static string Text(byte* utf8) => Marshal.PtrToStringUTF8((nint)utf8) ?? "";

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    static void Forward(uint level, byte* message, void* context)
    {
        try
        {
            log?.Invoke(level, Text(message));
        }
        catch (Exception)
        {
            // An exception that reached native code would end the process, and there is nowhere else to report it.
        }
    }
}

unsafe partial struct HeftArray
{
    public readonly int Count => (int)count;

    public readonly ref readonly T At<T>(int index) where T : unmanaged =>
        ref *(T*)((byte*)records + (nuint)index * stride);
}
