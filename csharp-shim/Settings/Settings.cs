using Nini.Config;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>A region's settings. <c>Heft.ini.example</c> documents them for operators.</summary>
sealed class Settings
{
    const string Section = "Heft";
    /// <summary>As measured: what BulletSim's avatars climb, and the steepest land that ubODE's do.</summary>
    const float BulletSimStepMetres = 1, BulletSimSlopeDegrees = 70, UbOdeLandDegrees = 82;

    public readonly NumberSetting Gravity = new("Gravity", -9.8f, -100, 0, "Acceleration along Z, in m/s2");
    public readonly NumberSetting LinearDrag =
        new("LinearDrag", 0.055f, 0, 100, "Share of its speed that an object loses in a second");
    public readonly NumberSetting AngularDrag =
        new("AngularDrag", 0.11f, 0, 100, "Share of its spin that an object loses in a second");
    public readonly NumberSetting MaxSpeed = new("MaxSpeed", 256, 1, 1000, "Fastest that an object moves, in m/s");
    public readonly NumberSetting MaxSpin = new("MaxSpin", 128, 1, 1000, "Fastest that an object turns, in rad/s");
    public readonly NumberSetting TerrainFriction = new("TerrainFriction", 0.3f, 0, 255, "Friction of the land");
    public readonly NumberSetting TerrainRestitution = new("TerrainRestitution", 0.001f, 0, 1, "Bounce of the land");
    public readonly NumberSetting RollingResistance =
        new("RollingResistance", 0.0004f, 0, 1, "Coefficient of rolling friction of balls and cylinders, in m");
    public readonly SwitchSetting AllowSleep = new("AllowSleep", true, "Whether objects at rest stop costing time");
    public readonly CountSetting WorkBudget = new("WorkBudget", 500_000, 0, 2_000_000_000,
        "Most work in a tick, beyond which the costliest owners' objects are slowed; 0 for no limit");
    public readonly NumberSetting RollingRecording = new("RollingRecording", 0, 0, 600,
        "Seconds that are kept, and saved when a frame runs long or a fault is caught; 0 for none");
    public readonly CountSetting Threads =
        new("Threads", 0, 0, 64, "Threads that a region's physics may use; 0 for one a core, up to 4");

    public readonly NumberSetting WalkSpeed = new("WalkSpeed", 3.2f, 0.1f, 50, "Walking speed, in m/s");
    public readonly NumberSetting RunSpeed = new("RunSpeed", 5.13f, 0.1f, 50, "Running speed, in m/s");
    public readonly NumberSetting FlySpeed = new("FlySpeed", 16, 0.1f, 100, "Flying speed, in m/s");
    public readonly NumberSetting JumpSpeed =
        new("JumpSpeed", 9.4f, 0, 50, "Upward speed at the start of a jump, in m/s");
    public readonly NumberSetting StepHeight =
        new("StepHeight", 0.5f, 0, 2, "Highest step that an avatar walks up, in m");
    public readonly NumberSetting SlopeLimit =
        new("SlopeLimit", 78, 0, 85, "Steepest slope that an avatar stands on, in degrees");
    public readonly SwitchSetting AttachmentForces =
        new("AttachmentForces", true, "Whether llSetForce in an attachment acts on its wearer");

    public readonly SwitchSetting Pathfinding =
        new("Pathfinding", false, "Whether scripts have Second Life's pathfinding calls; it is read at start-up");
    public readonly NumberSetting PathSlopeLimit =
        new("PathSlopeLimit", 45, 0, 60, "Steepest slope that a path crosses, in degrees");

    public readonly ChoiceSetting Content =
        new("Content", ["ubODE", "BulletSim"], "Whose shapes and avatar limits the region was built for");
    public readonly ChoiceSetting VehicleModel =
        new("VehicleModel", ["ubODE", "SecondLife"], "Whose responses vehicles have");
    public readonly ChoiceSetting ReportedEngineType =
        new("ReportedEngineType", [HeftModule.EngineType, "ubODE", "BulletSim", "OpenDynamicsEngine"],
        "What osGetPhysicsEngineType tells scripts");

    /// <summary>From <c>[Mesh]</c>: whether the convex shape type makes a hull of prims, and of sculpts.</summary>
    public bool ConvexPrims = true, ConvexSculpts = true;

    public Setting[] All { get; }

    public uint ThreadCount => Threads.Value > 0 ? Threads.Value : (uint)Math.Min(Environment.ProcessorCount, 4);

    public bool IsForBulletSim => Content.Value == "BulletSim";

    /// <summary>The steepest land that an avatar stands on, in degrees.</summary>
    public float LandSlopeLimit => SlopeLimit.IsChosen || IsForBulletSim ? SlopeLimit.Value : UbOdeLandDegrees;

    public Settings()
    {
        All =
        [
            Gravity, LinearDrag, AngularDrag, MaxSpeed, MaxSpin, TerrainFriction, TerrainRestitution, RollingResistance,
            AllowSleep, WorkBudget, RollingRecording, Threads, WalkSpeed, RunSpeed, FlySpeed, JumpSpeed, StepHeight,
            SlopeLimit, AttachmentForces, Pathfinding, PathSlopeLimit, Content, VehicleModel, ReportedEngineType,
        ];
        StepHeight.Implied = () => IsForBulletSim ? BulletSimStepMetres : null;
        SlopeLimit.Implied = () => IsForBulletSim ? BulletSimSlopeDegrees : null;
    }

    public static Settings Read(IConfigSource source, Action<string> warn)
    {
        var settings = new Settings();
        foreach (IConfig section in source.Configs)
        {
            if (TypedText.Fold(section.Name) != TypedText.Fold(Section)) continue;
            foreach (string key in section.GetKeys())
                if (settings.Set(key, section.Get(key) ?? "") is string problem) warn($"[{Section}] {problem}");
        }
        bool? MeshKey(string key) => TypedText.Switch(TypedText.Clean(source.Configs["Mesh"]?.Get(key) ?? ""));
        settings.ConvexPrims = MeshKey(nameof(ConvexPrims)) ?? true;
        settings.ConvexSculpts = MeshKey(nameof(ConvexSculpts)) ?? settings.ConvexPrims;
        return settings;
    }

    public Setting? Find(string name) => Array.Find(All, setting => Distance(setting, name) == 0);

    /// <returns>Null, or why nothing was changed.</returns>
    public string? Set(string name, string value)
    {
        if (Find(name) is Setting setting) return setting.Set(value);
        Setting nearest = All.MinBy(other => Distance(other, name))!;
        return $"{name} is not a setting, and is ignored."
            + (Distance(nearest, name) <= 3 ? $" Did you mean {nearest.Name}?" : "");
    }

    static int Distance(Setting setting, string name) =>
        TypedText.Distance(TypedText.Fold(setting.Name), TypedText.Fold(name));
}
