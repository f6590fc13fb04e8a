// Bodies, events, queries and joints through the C interface, against values from mechanics.
#include "world_support.h"

static void pushes_follow_newton(void) {
    HeftWorld world = new_world(0);
    HeftBody cube = add(world, cube_at(HEFT_BODY_DYNAMIC, 0, 0));
    HeftMassProperties mass;
    OK(heft_body_get_mass(world, cube, &mass));
    NEAR(mass.mass, 1000, 0.01);
    NEAR(mass.inertia_z.z, 1000.0 / 6, 0.01);

    OK(heft_body_add_force(world, cube, (HeftVec3){2000, 0, 0}, NULL));
    run(world, 0.5f);
    run(world, 0.5f);
    NEAR(state_of(world, cube).linear_velocity.x, 1, 1e-3);

    HeftPosition edge = state_of(world, cube).pose.position;
    edge.x += 0.5;
    OK(heft_body_apply_impulse(world, cube, (HeftVec3){0, 100, 0}, &edge));
    NEAR(state_of(world, cube).linear_velocity.y, 0.1, 1e-5);
    NEAR(state_of(world, cube).angular_velocity.z, 0.3, 1e-5);
    OK(heft_world_destroy(world));
}

static void the_timestamp_changes_exactly_when_the_pose_does(void) {
    HeftWorld world = new_world(0);
    HeftBody cube = add(world, cube_at(HEFT_BODY_DYNAMIC, 0, 0));
    uint64_t first, now;
    OK(heft_body_get_move_timestamp(world, cube, &first));
    OK(heft_body_set_position(world, cube, (HeftPosition){0, 0, 0}));
    run(world, 0.1f);
    OK(heft_body_get_move_timestamp(world, cube, &now));
    CHECK(now == first);

    HeftPosition far = {100000.0001, 2, 3}, read;
    OK(heft_body_set_position(world, cube, far));
    OK(heft_body_get_position(world, cube, &read));
    CHECK(read.x == far.x && state_of(world, cube).move_timestamp > first);
    OK(heft_world_destroy(world));
}

static void a_frame_reports_motion_and_touches(void) {
    HeftWorld world = new_world(-9.8f);
    HeftBodyDef def = cube_at(HEFT_BODY_STATIC, 0, 0);
    def.user_data = 10;
    add(world, def);
    def = cube_at(HEFT_BODY_DYNAMIC, 0, 2);
    def.user_data = 7;
    HeftBody cube = add(world, def);

    int began = 0, ended = 0;
    HeftFrame frame;
    for (int i = 0; i < 33; i++) {
        OK(heft_world_step(world, 1.0f / 11, &frame, sizeof frame));
        if (i == 0) CHECK(frame.bodies.count == 1 && HEFT_RECORD(HeftBodyUpdate, frame.bodies, 0)->user_data == 7);
        for (size_t k = 0; k < frame.touches.count; k++) {
            const HeftTouch *touch = HEFT_RECORD(HeftTouch, frame.touches, k);
            CHECK(touch->a.user_data + touch->b.user_data == 17);
            if (touch->began) NEAR(touch->approach_speed, sqrt(2 * 9.8), 0.3);
            *(touch->began ? &began : &ended) += 1;
        }
    }
    CHECK(began == 1 && ended == 0 && frame.bodies.count == 0 && state_of(world, cube).asleep);

    OK(heft_body_destroy(world, cube));
    OK(heft_world_step(world, 1.0f / 11, &frame, sizeof frame));
    CHECK(frame.touches.count == 1 && !HEFT_RECORD(HeftTouch, frame.touches, 0)->began);
    OK(heft_world_destroy(world));
}

static void rays_see_edits_and_name_parts(void) {
    HeftWorld world = new_world(0);
    HeftShape ball, pair;
    OK(heft_shape_sphere(1, &ball));
    HeftChild children[] = {{ball, {{0, 0, 0}, {0, 0, 0, 1}}}, {ball, {{0, 0, 5}, {0, 0, 0, 1}}}};
    OK(heft_shape_compound(children, 2, &pair));
    HeftBodyDef def = cube_at(HEFT_BODY_STATIC, 0, 0);
    HeftPart parts[] = {{21, def.material, 0}, {22, def.material, 0}};
    def.geometry.kind = HEFT_GEOMETRY_SHAPE;
    def.geometry.data.shape = pair;
    def.parts = parts;
    def.part_count = 2;
    HeftBody body = add(world, def);
    OK(heft_shape_destroy(ball));
    OK(heft_shape_destroy(pair));

    HeftRay ray = {{0, 0, 10}, {0, 0, -10}};
    HeftWorldHit hits[4];
    size_t count;
    OK(heft_world_cast_ray_all(world, &ray, NULL, hits, 4, sizeof *hits, &count));
    CHECK(count == 2 && hits[0].part.user_data == 22 && hits[1].part.user_data == 21);
    NEAR(hits[0].distance, 4, 1e-4);

    HeftFrustum looking_down;
    HeftBody seen;
    OK(heft_frustum_perspective(1, 1, 0.1f, 10, &looking_down));
    add(world, cube_at(HEFT_BODY_STATIC, 50, -5));
    OK(heft_world_find_bodies_in_frustum(world, looking_down, NULL, &seen, 1, &count));
    CHECK(count == 1 && seen.id == body.id);
    OK(heft_frustum_destroy(looking_down));

    OK(heft_body_get_def(world, body, &def, sizeof def));
    def.filter.category = 2;
    OK(heft_body_configure(world, body, &def));
    CHECK(cast_down(world, 0, NULL).part.user_data == 22);
    HeftQueryFilter filter;
    OK(heft_query_filter_init(&filter, sizeof filter));
    filter.mask = 1;
    CHECK(!cast_down(world, 0, &filter).found);
    OK(heft_world_destroy(world));
}

static void a_joint_carries_a_weight_until_it_breaks(void) {
    HeftWorld world = new_world(-9.8f);
    HeftJointDef def;
    OK(heft_joint_def_init(&def, sizeof def));
    def.type = HEFT_JOINT_BALL;
    def.body_b = add(world, cube_at(HEFT_BODY_DYNAMIC, 0, -2));
    def.frame_b.position.z = 2;
    def.user_data = 5;
    HeftJoint joint;
    OK(heft_joint_create(world, &def, &joint));
    run(world, 0.3f);
    HeftJointLoad load;
    OK(heft_joint_get_load(world, joint, &load));
    NEAR(load.force.z, 9800, 100);

    def.break_force = 5000;
    OK(heft_joint_configure(world, joint, &def));
    HeftFrame frame;
    OK(heft_world_step(world, 0.3f, &frame, sizeof frame));
    CHECK(frame.notices.count == 1);
    const HeftNotice *notice = HEFT_RECORD(HeftNotice, frame.notices, 0);
    CHECK(notice->kind == HEFT_NOTICE_JOINT_BROKE && notice->user_data == 5);
    CHECK(heft_joint_destroy(world, joint) == HEFT_STALE_HANDLE);
    OK(heft_world_destroy(world));
}

static void a_character_walks(void) {
    HeftWorld world = new_world(-9.8f);
    HeftBodyDef floor = cube_at(HEFT_BODY_STATIC, 0, -0.5);
    floor.geometry.data.box.half_extents = (HeftVec3){50, 50, 0.5f};
    add(world, floor);
    HeftCharacterDef def;
    OK(heft_character_def_init(&def, sizeof def));
    def.position.z = 1.5;
    HeftCharacter walker;
    OK(heft_character_create(world, &def, &walker));
    OK(heft_character_steer(world, walker, (HeftVec3){3, 0, 0}));
    run(world, 2);
    HeftCharacterState state;
    OK(heft_character_get_state(world, walker, &state, sizeof state));
    CHECK(state.supported);
    NEAR(state.velocity.x, 3, 0.01);
    OK(heft_character_destroy(world, walker));
    OK(heft_world_destroy(world));
}

static void a_tuning_sets_the_ticks_and_outlasts_new_settings(void) {
    HeftWorld world = new_world(-9.8f);
    HeftWorldTuning tuning;
    OK(heft_world_tuning_init(&tuning, sizeof tuning));
    CHECK(tuning.tick_rate == 55 && tuning.substeps == 4);
    tuning.tick_rate = 10, tuning.substeps = 1;
    OK(heft_world_set_tuning(world, &tuning));
    tuning.substeps = 0;
    CHECK(heft_world_set_tuning(world, &tuning) == HEFT_INVALID_ARGUMENT);
    HeftWorldSettings settings;
    OK(heft_world_settings_init(&settings, sizeof settings));
    OK(heft_world_set_settings(world, &settings));
    OK(heft_world_get_tuning(world, &tuning, sizeof tuning));
    CHECK(tuning.tick_rate == 10 && tuning.substeps == 1);
    HeftBody cube = add(world, cube_at(HEFT_BODY_DYNAMIC, 0, 0));
    run(world, 1);
    NEAR(state_of(world, cube).pose.position.z, -9.8 * (1 + 0.1) / 2, 1e-4);
    OK(heft_world_destroy(world));
}

int main(void) {
    CHECK(heft_abi_version() == (HEFT_ABI_MAJOR << 16 | HEFT_ABI_MINOR));
    pushes_follow_newton();
    the_timestamp_changes_exactly_when_the_pose_does();
    a_frame_reports_motion_and_touches();
    rays_see_edits_and_name_parts();
    a_joint_carries_a_weight_until_it_breaks();
    a_character_walks();
    a_tuning_sets_the_ticks_and_outlasts_new_settings();
}
