// Mistakes get a status and a message, and change nothing.
#include "world_support.h"

#define REFUSED(call, words) CHECK((call) == HEFT_INVALID_ARGUMENT && strstr(heft_last_error(), words))
#define STALE(call) CHECK((call) == HEFT_STALE_HANDLE)

static void bad_values_change_nothing(void) {
    HeftWorld world = new_world(0);
    HeftBodyDef def = cube_at(HEFT_BODY_DYNAMIC, 1, 2);
    HeftBody cube = add(world, def), other;
    uint64_t before, after;
    OK(heft_world_get_state_hash(world, &before));

    REFUSED(heft_body_set_position(world, cube, (HeftPosition){NAN, 0, 0}), "position");
    REFUSED(heft_body_set_rotation(world, cube, (HeftQuat){0, 0, 0, 0}), "rotation");
    REFUSED(heft_body_set_linear_velocity(world, cube, (HeftVec3){INFINITY, 0, 0}), "velocity");
    REFUSED(heft_body_set_mass(world, cube, -1), "mass");
    REFUSED(heft_body_set_type(world, cube, 9), "body type");
    REFUSED(heft_body_set_sensor(world, cube, 2), "0 or 1");
    REFUSED(heft_body_get_position(world, cube, NULL), "null");
    REFUSED(heft_world_step(world, NAN, NULL, 0), "step");
    REFUSED(heft_body_create(world, NULL, &other), "null");
    REFUSED(heft_body_create(world, &def, NULL), "null");
    def.geometry.kind = 99;
    REFUSED(heft_body_create(world, &def, &other), "geometry");
    memset(&def, 0, sizeof def);
    REFUSED(heft_body_create(world, &def, &other), "size");

    OK(heft_world_get_state_hash(world, &after));
    HeftStatistics statistics;
    OK(heft_world_get_statistics(world, &statistics, sizeof statistics));
    CHECK(after == before && statistics.bodies == 1);
    OK(heft_world_destroy(world));
}

static void old_and_foreign_handles_name_nothing(void) {
    HeftWorld world = new_world(0), second = new_world(0);
    HeftBodyDef def = cube_at(HEFT_BODY_STATIC, 0, 0);
    HeftBody gone = add(world, def), foreign = add(second, def);
    STALE(heft_body_destroy(world, foreign));
    OK(heft_body_destroy(world, gone));
    add(world, def);
    STALE(heft_body_destroy(world, gone));
    STALE(heft_body_destroy(world, (HeftBody){0}));
    STALE(heft_shape_destroy((HeftShape){world.id}));
    OK(heft_world_destroy(second));
    HeftWorld third = new_world(0);
    STALE(heft_world_destroy(second));
    STALE(heft_world_step(second, 1, NULL, 0));
    OK(heft_world_destroy(third));
    OK(heft_world_destroy(world));
}

static void a_caller_from_another_version_is_served(void) {
    struct {
        HeftWorldSettings known;
        uint64_t later;
    } newer;
    OK(heft_world_settings_init(&newer.known, sizeof newer));
    HeftWorld world;
    OK(heft_world_create(&newer.known, &world));
    newer.later = 1;
    REFUSED(heft_world_set_settings(world, &newer.known), "this version");

    HeftBodyState older;
    older.move_timestamp = 1234;
    OK(heft_body_get_state(world, add(world, cube_at(HEFT_BODY_STATIC, 3, 0)), &older, offsetof(HeftBodyState, move_timestamp)));
    CHECK(older.pose.position.x == 3 && older.move_timestamp == 1234);
    OK(heft_world_destroy(world));
}

static void count_errors(HeftLogLevel level, const char *message, void *count) {
    *(int *)count += level == HEFT_LOG_ERROR && strstr(message, "internal error");
}

static void a_fault_is_caught_and_fails_only_its_world(void) {
    HeftWorld world = new_world(0), bystander = new_world(0);
    int errors = 0;
    OK(heft_set_log_callback(count_errors, &errors, HEFT_LOG_INFO));
    OK(heft_world_inject_fault(world));
    CHECK(heft_world_step(world, 0.1f, NULL, 0) == HEFT_INTERNAL_ERROR && errors == 1);
    CHECK(heft_world_step(world, 0.1f, NULL, 0) == HEFT_WORLD_FAILED);
    run(bystander, 0.1f);
    OK(heft_set_log_callback(NULL, NULL, HEFT_LOG_OFF));
    OK(heft_world_destroy(world));
    OK(heft_world_destroy(bystander));
}

int main(void) {
    bad_values_change_nothing();
    old_and_foreign_handles_name_nothing();
    a_caller_from_another_version_is_served();
    a_fault_is_caught_and_fails_only_its_world();
}
