// Callbacks, readings and the other calls for games through the C ABI. The examples cover wheels, water and states.
#include "world_support.h"

static HeftBody add_floor(HeftWorld world) {
    HeftBodyDef floor = cube_at(HEFT_BODY_STATIC, 0, -0.5);
    floor.geometry.data.box.half_extents = (HeftVec3){50, 50, 0.5f};
    return add(world, floor);
}

static void count_corners(const HeftPosition *corners, uint32_t count, uint32_t color, void *context) {
    CHECK(color <= 0xffffff && fabs(corners[count - 1].x - 7) == 0.5);
    ((int *)context)[count]++;
}

static void a_cube_is_drawn_and_read(void) {
    HeftWorld world = new_world(0);
    HeftBodyDef def = cube_at(HEFT_BODY_DYNAMIC, 7, 0);
    def.angular_velocity.z = 2;
    HeftBody cube = add(world, def);
    int counts[4] = {0};
    OK(heft_world_draw(world, NULL, HEFT_DRAW_SURFACES | HEFT_DRAW_BOUNDS, count_corners, counts));
    CHECK(counts[2] == 24 && counts[3] == 12);
    HeftVec3 velocity;
    OK(heft_body_get_point_velocity(world, cube, (HeftPosition){8, 0, 0}, &velocity));
    NEAR(velocity.y, 2, 1e-6);

    HeftShape shape;
    OK(heft_body_get_shape(world, cube, &shape));
    OK(heft_body_add_child(world, cube, shape, &(HeftPose){{2, 0, 0}, {0, 0, 0, 1}}, NULL));
    OK(heft_body_set_child(world, cube, 1, (HeftShape){0}, &(HeftPose){{3, 0, 0}, {0, 0, 0, 1}}, NULL));
    OK(heft_body_remove_child(world, cube, 0));
    CHECK(heft_body_remove_child(world, cube, 0) == HEFT_INVALID_ARGUMENT);
    HeftAabb bounds;
    OK(heft_body_get_bounds(world, cube, &bounds));
    NEAR(bounds.min.x, 9.5, 1e-4);
    OK(heft_shape_destroy(shape));
    OK(heft_world_destroy(world));
}

static void a_blow_is_reported_and_the_contacts_bear_the_weight(void) {
    HeftWorld world = new_world(-10);
    HeftWorldSettings settings;
    OK(heft_world_get_settings(world, &settings, sizeof settings));
    settings.hit_speed = 2;
    OK(heft_world_set_settings(world, &settings));
    add_floor(world);
    HeftBody cube = add(world, cube_at(HEFT_BODY_DYNAMIC, 0, 5.5));
    HeftFrame frame;
    OK(heft_world_step(world, 1.2f, &frame, sizeof frame));
    CHECK(frame.hits.count == 1);
    NEAR(HEFT_RECORD(HeftHitEvent, frame.hits, 0)->speed, 10, 0.3);
    run(world, 0.01f);
    HeftContactPoint points[4];
    size_t count;
    OK(heft_body_get_contacts(world, cube, points, 4, sizeof *points, &count));
    CHECK(count == 4);
    NEAR(points[0].impulse + points[1].impulse + points[2].impulse + points[3].impulse, 100, 2);
    OK(heft_world_destroy(world));
}

static void let_through_from_below(HeftPendingContact *contact, void *platform) {
    float up = contact->a.body.id == ((HeftBody *)platform)->id ? contact->normal.z : -contact->normal.z;
    contact->enabled = up > 0.7f && contact->separation > -0.05f;
}

static HeftBool is_other(const HeftBodyPart *part, void *body) { return part->body.id != ((HeftBody *)body)->id; }

static void a_platform_is_jumped_through_and_a_ray_passes_what_it_is_told_to(void) {
    HeftWorld world = new_world(-10);
    HeftBodyDef def = cube_at(HEFT_BODY_STATIC, 0, 2);
    def.hooked = 1;
    HeftBody platform = add(world, def);
    OK(heft_world_set_contact_hooks(world, NULL, let_through_from_below, &platform));
    def = cube_at(HEFT_BODY_DYNAMIC, 0, 0);
    def.linear_velocity.z = 9;
    HeftBody cube = add(world, def);
    run(world, 3);
    NEAR(state_of(world, cube).pose.position.z, 3, 0.01);

    HeftQueryFilter filter;
    OK(heft_query_filter_init(&filter, sizeof filter));
    filter.accept = is_other, filter.context = &cube;
    CHECK(cast_down(world, 0, &filter).part.body.id == platform.id);
    OK(heft_world_destroy(world));
}

static void a_servo_winds_three_turns(void) {
    HeftWorld world = new_world(0);
    HeftJointDef def;
    OK(heft_joint_def_init(&def, sizeof def));
    def.type = HEFT_JOINT_HINGE, def.multi_turn = 1, def.body_b = add(world, cube_at(HEFT_BODY_DYNAMIC, 0, 0));
    HeftJoint winch;
    OK(heft_joint_create(world, &def, &winch));
    OK(heft_joint_set_servo(world, winch, HEFT_FREEDOM_MAIN, 19, 10, 1e5f));
    CHECK(heft_joint_set_motor(world, winch, HEFT_FREEDOM_LINEAR_X, 1, 1) == HEFT_INVALID_ARGUMENT);
    run(world, 4);
    HeftJointState state;
    OK(heft_joint_get_state(world, winch, HEFT_FREEDOM_MAIN, &state));
    NEAR(state.position, 19, 0.01);
    OK(heft_world_destroy(world));
}

static void a_belt_carries_a_cube_and_a_mover_slides_over_it(void) {
    HeftWorld world = new_world(-10);
    OK(heft_body_set_surface_velocity(world, add_floor(world), (HeftVec3){1, 1, 0}));
    HeftBody cube = add(world, cube_at(HEFT_BODY_DYNAMIC, 0, 0.5));
    run(world, 1);
    NEAR(state_of(world, cube).linear_velocity.y, 1, 0.01);

    HeftShape ball;
    OK(heft_shape_sphere(0.5f, &ball));
    HeftPosition end;
    size_t count;
    OK(heft_world_move_and_slide(world, ball, &(HeftPose){{9, 0, 1}, {0, 0, 0, 1}}, (HeftVec3){3, 0, -3}, NULL, &end,
                                 NULL, 0, sizeof(HeftWorldHit), &count));
    CHECK(count == 1 && fabs(end.x - 12) < 0.02 && fabs(end.z - 0.5) < 0.02);
    OK(heft_shape_destroy(ball));
    OK(heft_world_destroy(world));
}

int main(void) {
    a_cube_is_drawn_and_read();
    a_blow_is_reported_and_the_contacts_bear_the_weight();
    a_platform_is_jumped_through_and_a_ray_passes_what_it_is_told_to();
    a_servo_winds_three_turns();
    a_belt_carries_a_cube_and_a_mover_slides_over_it();
    return 0;
}
