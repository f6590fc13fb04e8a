// Characters, vehicles and controllers through the C ABI.
#include "world_support.h"

static HeftCharacterState character_state(HeftWorld world, HeftCharacter character) {
    HeftCharacterState state;
    OK(heft_character_get_state(world, character, &state, sizeof state));
    return state;
}

static void a_character_walks_jumps_and_flies(void) {
    HeftWorld world = new_world(-9.8f);
    HeftBodyDef floor = cube_at(HEFT_BODY_STATIC, 0, -0.5);
    floor.geometry.data.box.half_extents = (HeftVec3){50, 50, 0.5f};
    add(world, floor);
    HeftCharacterDef def;
    OK(heft_character_def_init(&def, sizeof def));
    def.position = (HeftPosition){0, 0, 0.9};
    HeftCharacter walker;
    OK(heft_character_create(world, &def, &walker));

    OK(heft_character_steer(world, walker, (HeftVec3){3.2f, 0, 0}));
    run(world, 2);
    HeftCharacterState state = character_state(world, walker);
    NEAR(state.position.x, 6.4, 0.15);
    NEAR(state.ground_normal.z, 1, 1e-5);
    HeftBody body;
    OK(heft_character_get_body(world, walker, &body));
    CHECK(state.supported && cast_down(world, state.position.x, NULL).part.body.id == body.id);

    OK(heft_character_resize(world, walker, 3, 0.4f, 200));
    OK(heft_character_jump(world, walker, 4.9f));
    run(world, 0.5f);
    NEAR(character_state(world, walker).position.z, 1.5 + 1.225, 0.15);

    OK(heft_character_set_flying(world, walker, 1));
    OK(heft_character_teleport(world, walker, (HeftPosition){0, 0, 20}));
    OK(heft_character_steer(world, walker, (HeftVec3){0, 0, 16}));
    run(world, 2);
    NEAR(character_state(world, walker).velocity.z, 16, 0.01);

    CHECK(heft_character_push(world, walker, (HeftVec3){NAN, 0, 0}) == HEFT_INVALID_ARGUMENT);
    OK(heft_character_destroy(world, walker));
    CHECK(heft_character_jump(world, walker, 1) == HEFT_STALE_HANDLE);
    OK(heft_world_destroy(world));
}

static void a_car_settles_where_motor_and_friction_balance(void) {
    HeftWorld world = new_world(0);
    HeftBody body = add(world, cube_at(HEFT_BODY_DYNAMIC, 0, 0));
    HeftVehicleDef car;
    CHECK(heft_vehicle_def_init(&car, sizeof car, 6, HEFT_VEHICLE_MODEL_UBODE) == HEFT_INVALID_ARGUMENT);
    OK(heft_vehicle_def_init(&car, sizeof car, HEFT_VEHICLE_CAR, HEFT_VEHICLE_MODEL_UBODE));
    car.linear_friction_timescale.x = 4;
    OK(heft_body_set_vehicle(world, body, &car));
    const float motor[] = {10, 0, 0};
    for (int i = 0; i < 100; i++) {
        OK(heft_vehicle_set(world, body, HEFT_VEHICLE_LINEAR_MOTOR_DIRECTION, motor, 3));
        run(world, 0.1f);
    }
    NEAR(state_of(world, body).linear_velocity.x, 8, 0.02);
    CHECK(heft_vehicle_set(world, body, HEFT_VEHICLE_BUOYANCY, motor, 3) == HEFT_INVALID_ARGUMENT);

    OK(heft_vehicle_stop_motors(world, body));
    run(world, 4);
    NEAR(state_of(world, body).linear_velocity.x, 8 * exp(-1), 0.03);
    OK(heft_world_destroy(world));
}

static void a_body_reaches_its_targets_and_is_let_go(void) {
    HeftWorld world = new_world(-9.8f);
    HeftBody body = add(world, cube_at(HEFT_BODY_DYNAMIC, 0, 0));
    OK(heft_body_move_to(world, body, &(HeftPosition){5, 0, 3}, 0.3f));
    OK(heft_body_look_at(world, body, &(HeftQuat){0, 0, 0.6f, 0.8f}, 0.3f));
    run(world, 4);
    NEAR(state_of(world, body).pose.position.x, 5, 1e-3);
    NEAR(state_of(world, body).pose.rotation.z, 0.6, 1e-3);
    CHECK(heft_body_hover(world, body, &(HeftHover){1, 1, 4}) == HEFT_INVALID_ARGUMENT);

    OK(heft_body_move_to(world, body, NULL, 0));
    run(world, 1);
    NEAR(state_of(world, body).linear_velocity.z, -9.8, 0.01);
    OK(heft_world_destroy(world));
}

int main(void) {
    a_character_walks_jumps_and_flies();
    a_car_settles_where_motor_and_friction_balance();
    a_body_reaches_its_targets_and_is_let_go();
    return 0;
}
