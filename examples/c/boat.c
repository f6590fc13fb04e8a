// A boat is dropped askew into a river. It rights itself, floats at its waterline, and drifts with the current.
#include "example.h"

int main(int argc, char **argv) {
    begin();
    HeftWorldSettings settings;
    OK(heft_world_get_settings(world, &settings, sizeof settings));
    settings.water_level = 0;
    settings.water_current.x = 1;
    OK(heft_world_set_settings(world, &settings));
    add(box(HEFT_BODY_STATIC, (HeftPosition){5, 0, -3}, (HeftVec3){12, 5, 0.1f}));

    HeftBodyDef hull = box(HEFT_BODY_DYNAMIC, (HeftPosition){0, 0, 1.5}, (HeftVec3){2, 1, 0.4f});
    hull.material.density = 250;
    hull.pose.rotation = (HeftQuat){sinf(0.4f), 0, 0, cosf(0.4f)};
    HeftBody boat = add(hull);
    OK(heft_body_set_floating(world, boat, 1, 1.0f));
    run(15);

    HeftBodyState state = state_of(boat);
    printf("It draws %.2f m, and drifts at %.2f m/s\n", 0.4 - state.pose.position.z, state.linear_velocity.x);
    CHECK(fabs(state.pose.position.z - 0.2) < 0.01 && fabs(state.pose.rotation.x) < 0.01);
    CHECK(state.linear_velocity.x > 0.7 && state.linear_velocity.x <= 1);
    return end(argc, argv);
}
