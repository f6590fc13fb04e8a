namespace OpenSim.Region.PhysicsModule.Heft;

// Second Life's constants, under the names that scripts use. `secondlife/lsl-definitions` has their values.

enum CharacterOption
{
    CHARACTER_DESIRED_SPEED = 1, CHARACTER_RADIUS, CHARACTER_LENGTH, CHARACTER_ORIENTATION, CHARACTER_AVOIDANCE_MODE,
    CHARACTER_TYPE, TRAVERSAL_TYPE, CHARACTER_MAX_ACCEL, CHARACTER_MAX_DECEL, CHARACTER_MAX_TURN_RADIUS,
    CHARACTER_DESIRED_TURN_SPEED = 12, CHARACTER_MAX_SPEED, CHARACTER_ACCOUNT_FOR_SKIPPED_FRAMES,
    CHARACTER_STAY_WITHIN_PARCEL,
}

enum CharacterType { CHARACTER_TYPE_A, CHARACTER_TYPE_B, CHARACTER_TYPE_C, CHARACTER_TYPE_D, CHARACTER_TYPE_NONE }

enum CharacterOrientation { VERTICAL, HORIZONTAL }

enum TraversalType { TRAVERSAL_TYPE_SLOW, TRAVERSAL_TYPE_FAST, TRAVERSAL_TYPE_NONE }

[Flags]
enum AvoidanceMode { AVOID_NONE, AVOID_CHARACTERS, AVOID_DYNAMIC_OBSTACLES }

enum CharacterCommand { CHARACTER_CMD_STOP, CHARACTER_CMD_JUMP, CHARACTER_CMD_SMOOTH_STOP }

enum NavigateOption { FORCE_DIRECT_PATH = 1 }

enum WanderOption { WANDER_PAUSE_AT_WAYPOINTS }

enum PatrolOption { PATROL_PAUSE_AT_WAYPOINTS }

enum PursuitOption { PURSUIT_OFFSET = 1, REQUIRE_LINE_OF_SIGHT, PURSUIT_FUZZ_FACTOR, PURSUIT_INTERCEPT,
    PURSUIT_GOAL_TOLERANCE }

enum NavPointOption { GCNP_RADIUS, GCNP_STATIC, CHARACTER_TYPE = 6 }

enum PathUpdate
{
    PU_SLOWDOWN_DISTANCE_REACHED, PU_GOAL_REACHED, PU_FAILURE_INVALID_START, PU_FAILURE_INVALID_GOAL,
    PU_FAILURE_UNREACHABLE, PU_FAILURE_TARGET_GONE, PU_FAILURE_NO_VALID_DESTINATION, PU_EVADE_HIDDEN, PU_EVADE_SPOTTED,
    PU_FAILURE_NO_NAVMESH, PU_FAILURE_DYNAMIC_PATHFINDING_DISABLED, PU_FAILURE_PARCEL_UNREACHABLE,
    PU_FAILURE_OTHER = 1_000_000,
}

static class PathConstants
{
    static readonly Type[] Kinds =
    [
        typeof(CharacterOption), typeof(CharacterType), typeof(CharacterOrientation), typeof(TraversalType),
        typeof(AvoidanceMode), typeof(CharacterCommand), typeof(NavigateOption), typeof(WanderOption),
        typeof(PatrolOption), typeof(PursuitOption), typeof(NavPointOption), typeof(PathUpdate),
    ];

    public static IEnumerable<(string Name, int Value)> All =>
        Kinds.SelectMany(kind => Enum.GetNames(kind).Select(name => (name, (int)Enum.Parse(kind, name)))).Distinct();
}
