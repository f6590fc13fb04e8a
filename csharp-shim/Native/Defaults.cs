namespace OpenSim.Region.PhysicsModule.Heft.Native;

/// <summary>The library's default structs, fetched once.</summary>
static unsafe class Defaults
{
    public static readonly HeftWorldSettings World = Fetch<HeftWorldSettings>(&heft_world_settings_init);
    public static readonly HeftBodyDef Body = Fetch<HeftBodyDef>(&heft_body_def_init);
    public static readonly HeftJointDef Joint = Fetch<HeftJointDef>(&heft_joint_def_init);
    public static readonly HeftWheel Wheel = Fetch<HeftWheel>(&heft_wheel_init);
    public static readonly HeftAgentDef Agent = Fetch<HeftAgentDef>(&heft_agent_def_init);
    public static readonly HeftQueryFilter Query = Fetch<HeftQueryFilter>(&heft_query_filter_init);

    // Keeps the runtime from fetching them before the library is loaded.
    static Defaults() { }

    public static T Fetch<T>(delegate*<T*, nuint, int> init) where T : unmanaged
    {
        T value;
        return init(&value, (nuint)sizeof(T)) == HEFT_OK
            ? value
            : throw new InvalidOperationException(Library.LastError);
    }
}
