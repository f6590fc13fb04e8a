// Turns bytes into a sequence of C calls, sound and unsound: stale and foreign handles, nulls, NaN, double destroys
// and calls from the log callback. No call may fail inside Heft, and no refused one may change a world.
#include <float.h>

#include "../../tests/c/world_support.h"

enum { SLOTS = 8, ROOM = 4, MOST_POINTS = 24, MOST_STEPS = 40, PLENTY_OF_CHILDREN = 64 };
enum Kind { WORLD, SHAPE, BODY, CHARACTER, JOINT, SPACE, GEOM, FRUSTUM, STATE, NAVIGATOR, KINDS };

static struct {
    const uint8_t *bytes, *end;
    // Nothing is ever cleared from here, so destroyed handles are used again.
    uint64_t handles[KINDS][SLOTS];
    HeftWorld world;
    int steps;
    int is_failing;
} fuzz;

static unsigned byte(void) { return fuzz.bytes < fuzz.end ? *fuzz.bytes++ : 0; }
static int rarely(void) { return byte() >= 248; }
static uint32_t choice(unsigned count) { return rarely() ? byte() : byte() % count; }
static HeftBool flag(void) { return choice(2); }

static float amount(void) {
    static const float odd[] = {NAN,   INFINITY, -INFINITY, FLT_MAX, FLT_MIN, -1,     1e-40f, 1e-20f,
                                1e-5f, 1e-3f,    64,        250,     1e4f,    9.9e5f, 1e12f,  1e18f};
    unsigned pick = byte();
    return pick >= 240 ? odd[pick - 240] : (float)pick / 64;
}

static float number(void) { return byte() & 1 ? -amount() : amount(); }
static float length(void) { return rarely() ? amount() : 0.05f + (float)byte() / 200; }
static HeftVec3 vector(void) { return (HeftVec3){number(), number(), number()}; }
static HeftVec3 extents(void) { return (HeftVec3){length(), length(), length()}; }
static HeftPosition position(void) { return (HeftPosition){number(), number(), number()}; }
static HeftQuat rotation(void) {
    return byte() & 1 ? (HeftQuat){number(), number(), number(), number()} : (HeftQuat){0, 0, 0, 1};
}
static HeftPose pose(void) { return (HeftPose){position(), rotation()}; }
static HeftMaterial material(void) { return (HeftMaterial){amount(), amount() / 4, 500 * length()}; }
static HeftFilter filter(void) { return (HeftFilter){byte(), ~byte()}; }

static HeftMassProperties mass(void) {
    float skew = rarely() ? number() : 0;
    return (HeftMassProperties){length(), vector(), {length(), skew, 0}, {skew, length(), 0}, {0, 0, length()}};
}

// Now and then it is of another kind, or has a bit flipped.
static uint64_t handle(enum Kind kind) {
    unsigned pick = byte();
    uint64_t id = fuzz.handles[pick >= 252 ? byte() % KINDS : kind][pick % SLOTS];
    return pick == 251 ? id ^ (uint64_t)1 << byte() % 64 : id;
}

#define ANY(Type, kind) ((Type){handle(kind)})
#define BODY_ fuzz.world, ANY(HeftBody, BODY)
#define CHARACTER_ fuzz.world, ANY(HeftCharacter, CHARACTER)
#define GEOM_ ANY(HeftSpace, SPACE), ANY(HeftGeom, GEOM)
#define SHAPE_ ANY(HeftShape, SHAPE)
#define OR_NULL(pointer) (rarely() ? NULL : (pointer))
#define GIVEN(Type, value) OR_NULL((Type[]){value})
#define PLACED OR_NULL((&(HeftPlaced){SHAPE_, pose()}))
#define RAY OR_NULL((&(HeftRay){position(), position()}))
#define HOVER OR_NULL((&(HeftHover){number(), length(), choice(4)}))
#define OUT(Type) OR_NULL(&(Type){0})
#define SIZED(Type) OUT(Type), sizeof(Type)
#define LIST(Type) OR_NULL((Type[ROOM]){0}), byte() % (ROOM + 1)
#define STRIDED(Type) LIST(Type), sizeof(Type), OUT(size_t)

static void destroy(enum Kind kind, uint64_t id) {
    if (kind == WORLD) heft_world_destroy((HeftWorld){id});
    if (kind == SHAPE) heft_shape_destroy((HeftShape){id});
    if (kind == SPACE) heft_space_destroy((HeftSpace){id});
    if (kind == FRUSTUM) heft_frustum_destroy((HeftFrustum){id});
    if (kind == STATE) heft_state_destroy((HeftState){id});
    if (kind == NAVIGATOR) heft_navigator_destroy((HeftNavigator){id});
}

static HeftStatus keep(enum Kind kind, HeftStatus status, const uint64_t *id) {
    if (status != HEFT_OK) return status;
    uint64_t *slot = &fuzz.handles[kind][byte() % SLOTS];
    destroy(kind, *slot);
    *slot = *id;
    return status;
}

static HeftStatus make_shape(HeftShape *shape) {
    HeftVec3 points[MOST_POINTS] = {{0}};
    uint32_t indices[3 * MOST_POINTS] = {0};
    float heights[MOST_POINTS] = {0};
    HeftChild children[ROOM];
    unsigned kind = byte() % 15, count = byte() % MOST_POINTS;
    switch (kind) {
    case 0: return heft_shape_sphere(length(), shape);
    case 1: return heft_shape_box(extents(), shape);
    case 2: return heft_shape_capsule(length(), length(), shape);
    case 3: return heft_shape_cylinder(length(), length(), shape);
    case 4: return heft_shape_plane(number(), number(), number(), number(), shape);
    case 5: return heft_shape_aligned_box((HeftAabb){vector(), vector()}, shape);
    case 6: return heft_shape_ray(vector(), vector(), shape);
    case 7:
    case 8:
        for (unsigned i = 0; i < count; i++) points[i] = vector();
        if (kind == 7) return heft_shape_convex_hull(OR_NULL(points), count, shape);
        for (unsigned i = 0; i < 3 * count; i++) indices[i] = choice(count);
        return heft_shape_mesh(points, count, OR_NULL(indices), count, shape);
    case 9:
        for (unsigned i = 0; i < count; i++) heights[i] = number();
        return heft_shape_height_field(OR_NULL(heights), 4, count / 4, length(), length(), shape);
    case 10:
        for (unsigned i = 0; i < count % ROOM; i++) {
            // Compounds of compounds soon have so many children that the run only gets slow.
            size_t shapes = 0;
            children[i] = (HeftChild){SHAPE_, pose()};
            heft_shape_visit(&(HeftPlaced){children[i].shape, children[i].pose}, NULL, 0, 0, &shapes);
            if (shapes > PLENTY_OF_CHILDREN) children[i].shape.id = 0;
        }
        return heft_shape_compound(OR_NULL(children), count % ROOM, shape);
    case 11: return heft_shape_scaled(SHAPE_, extents(), shape);
    case 12: return heft_shape_transformed(SHAPE_, pose(), shape);
    case 13: return heft_shape_decomposed(SHAPE_, shape);
    default:
        return count % 2 ? heft_frustum_get_shape(ANY(HeftFrustum, FRUSTUM), shape)
                         : heft_frustum_get_edge_rays(ANY(HeftFrustum, FRUSTUM), shape);
    }
}

static HeftStatus call_shapes(void) {
    HeftRayOptions options = {sizeof options, ~byte(), flag(), flag()};
    HeftShape shape = {0};
    switch (byte() % 20) {
    case 0: return heft_shape_destroy(SHAPE_);
    case 1: return heft_shape_visit(PLACED, STRIDED(HeftShapeInfo));
    case 2: return heft_shape_get_indices(SHAPE_, LIST(uint32_t), OUT(size_t));
    case 3: return heft_shape_get_height(SHAPE_, number(), number(), OUT(float));
    case 4: return heft_shape_test_plane(PLACED, &(HeftPlane){vector(), number()}, OUT(float));
    case 5: return heft_shape_contains_point(PLACED, position(), OUT(HeftBool));
    case 6: return heft_shape_overlap(PLACED, PLACED, OUT(HeftBool));
    case 7: return heft_shape_closest(PLACED, PLACED, amount(), SIZED(HeftContact));
    case 8: return heft_shape_contacts(PLACED, PLACED, amount(), STRIDED(HeftContact));
    case 9: return heft_shape_sweep(PLACED, vector(), PLACED, SIZED(HeftHit));
    case 10: return heft_shape_cast_ray(PLACED, RAY, choice(3), OR_NULL(&options), STRIDED(HeftHit));
    case 11: return heft_shape_mass_properties(SHAPE_, amount(), OUT(HeftMassProperties));
    case 12: return heft_shape_compute_aabb(PLACED, OUT(HeftAabb));
    default: return keep(SHAPE, make_shape(OR_NULL(&shape)), &shape.id);
    }
}

static HeftStatus call_spaces(void) {
    HeftSpace space = ANY(HeftSpace, SPACE);
    HeftFrustum frustum = ANY(HeftFrustum, FRUSTUM);
    HeftGeom geom = {0};
    switch (byte() % 17) {
    case 0: return keep(SPACE, heft_space_create(&space), &space.id);
    case 1: return heft_space_destroy(space);
    case 2: {
        HeftGeomDef def = {sizeof def, byte(), byte(), 0, byte(), handle(BODY), pose(), pose()};
        return byte() & 1 ? heft_geom_set_def(GEOM_, &def)
                          : keep(GEOM, heft_geom_create(space, SHAPE_, OR_NULL(&def), &geom), &geom.id);
    }
    case 3: return heft_geom_destroy(GEOM_);
    case 4: return heft_geom_set_anchor(GEOM_, GIVEN(HeftPose, pose()));
    case 5: return heft_geom_set_shape(GEOM_, SHAPE_);
    case 6: return heft_space_follow_world(space, fuzz.world);
    case 7: return heft_space_find_pairs(space, ANY(HeftSpace, SPACE), LIST(HeftGeomPair), OUT(size_t));
    case 8: return heft_space_find_overlapping(space, PLACED, ~0u, LIST(HeftGeom), OUT(size_t));
    case 9: return heft_space_cast_ray(space, RAY, choice(3), NULL, STRIDED(HeftHit));
    case 10: return heft_space_sweep(space, PLACED, vector(), ~0u, SIZED(HeftHit));
    case 11:
        return keep(FRUSTUM, heft_frustum_perspective(amount(), amount(), amount(), amount(), &frustum), &frustum.id);
    case 12:
        return keep(FRUSTUM,
                    heft_frustum_orthographic(-amount(), amount(), -amount(), amount(), number(), amount(), &frustum),
                    &frustum.id);
    case 13: return heft_frustum_set_pose(frustum, GIVEN(HeftPose, pose()));
    case 14: return heft_space_find_in_frustum(space, frustum, ~0u, LIST(HeftGeom), OUT(size_t));
    case 15: return heft_world_find_bodies_in_frustum(fuzz.world, frustum, NULL, LIST(HeftBody), OUT(size_t));
    default: return heft_frustum_destroy(frustum);
    }
}

static HeftStatus make_body(void) {
    HeftBodyDef def = cube_at((choice(3) + 2) % 3, 0, 0);
    def.pose = pose();
    def.geometry.data.box.half_extents = extents();
    def.geometry.kind = 1 + choice(5);
    if (def.geometry.kind == HEFT_GEOMETRY_SHAPE) def.geometry.data.shape = SHAPE_;
    if (byte() & 1) def.linear_velocity = vector(), def.angular_velocity = vector();
    if (rarely()) def.sensor = flag(), def.asleep = flag(), def.suspended = flag(), def.size -= byte() % 2;
    if (byte() % 4 == 3) def.hooked = flag(), def.sensor = def.senses_kinematic = flag();
    HeftBody body = {0};
    if (rarely()) return heft_body_configure(BODY_, OR_NULL(&def));
    return keep(BODY, heft_body_create(fuzz.world, OR_NULL(&def), OR_NULL(&body)), &body.id);
}

static HeftStatus call_bodies(void) {
    switch (byte() % 31) {
    case 0: return heft_body_destroy(BODY_);
    case 1: return heft_body_set_type(BODY_, choice(3));
    case 2:
        return heft_body_set_shape(
            BODY_, SHAPE_, (HeftPart[]){{byte(), material(), flag()}, {byte(), material(), flag()}}, byte() % 3);
    case 3: return heft_body_set_material(BODY_, material());
    case 4: return heft_body_set_mass(BODY_, amount());
    case 5: return heft_body_set_mass_properties(BODY_, GIVEN(HeftMassProperties, mass()));
    case 6: return heft_body_set_filter(BODY_, filter());
    case 7: return heft_body_set_sensor(BODY_, flag());
    case 8: return heft_body_set_gravity_scale(BODY_, number());
    case 9: return heft_body_set_buoyancy(BODY_, number());
    case 10:
        if (byte() & 1) return heft_body_set_drag(BODY_, amount(), amount());
        return (byte() & 1 ? heft_body_set_skid_height : heft_body_set_rolling_resistance)(BODY_, amount() / 16);
    case 11: return heft_body_set_constant_force(BODY_, vector(), vector());
    case 12: return heft_body_set_locked_axes(BODY_, choice(8));
    case 13: return heft_body_set_allow_sleep(BODY_, flag());
    case 14: return heft_body_set_asleep(BODY_, flag());
    case 15: return heft_body_set_suspended(BODY_, flag());
    case 16: return heft_body_set_user_data(BODY_, byte());
    case 17: return heft_body_set_pose(BODY_, GIVEN(HeftPose, pose()));
    case 18: return (byte() & 1 ? heft_body_glide_to : heft_body_carry_to)(BODY_, GIVEN(HeftPose, pose()));
    case 19: return heft_body_set_linear_velocity(BODY_, vector());
    case 20: return heft_body_set_angular_velocity(BODY_, vector());
    case 21: return heft_body_add_force(BODY_, vector(), GIVEN(HeftPosition, position()));
    case 22: return heft_body_add_torque(BODY_, vector());
    case 23: return heft_body_apply_impulse(BODY_, vector(), GIVEN(HeftPosition, position()));
    case 24: return heft_body_apply_angular_impulse(BODY_, vector());
    case 25: return heft_body_get_def(BODY_, SIZED(HeftBodyDef));
    case 26: return heft_body_get_mass(BODY_, OUT(HeftMassProperties));
    case 27: return heft_body_inspect(BODY_, SIZED(HeftBodyInspection));
    case 28: return heft_body_get_touching(BODY_, LIST(HeftBodyPart), OUT(size_t));
    case 29: return heft_body_set_position(BODY_, position());
    default: return heft_world_set_terrain(BODY_);
    }
}

static HeftStatus call_drives(void) {
    HeftVehicleDef def;
    switch (byte() % 8) {
    case 0: return heft_body_move_to(BODY_, GIVEN(HeftPosition, position()), amount());
    case 1: return heft_body_look_at(BODY_, GIVEN(HeftQuat, rotation()), amount());
    case 2: return heft_body_hover(BODY_, HOVER);
    case 3:
        return heft_body_set_vehicle(
            BODY_, heft_vehicle_def_init(&def, sizeof def, choice(6), choice(2)) == HEFT_OK ? &def : NULL);
    case 4: return heft_vehicle_set_flags(BODY_, 1u << byte() % 32, flag());
    case 5: return heft_vehicle_set_camera(BODY_, GIVEN(HeftVec3, vector()));
    case 6: return heft_vehicle_stop_motors(BODY_);
    default:
        return heft_vehicle_set(BODY_, 16 + choice(29), (float[]){number(), number(), number(), number()}, byte() % 5);
    }
}

static HeftStatus call_characters(void) {
    HeftCharacter character = {0};
    HeftCharacterDef def;
    HeftBody body = {0};
    switch (byte() % 16) {
    case 0:
        OK(heft_character_def_init(&def, sizeof def));
        def.position = position();
        if (byte() & 1)
            def.height = amount(), def.radius = length(), def.mass = amount(), def.terminal_speed = amount();
        if (byte() & 1) def.acceleration = amount(), def.air_acceleration = amount(), def.collision_group = -1;
        return keep(CHARACTER, heft_character_create(fuzz.world, OR_NULL(&def), &character), &character.id);
    case 1: return heft_character_destroy(CHARACTER_);
    case 2: return heft_character_steer(CHARACTER_, vector());
    case 3: return heft_character_set_flying(CHARACTER_, flag());
    case 4: return heft_character_jump(CHARACTER_, number());
    case 5: return heft_character_push(CHARACTER_, vector());
    case 6: return heft_character_set_velocity(CHARACTER_, vector());
    case 7: return heft_character_teleport(CHARACTER_, position());
    case 8: return heft_character_resize(CHARACTER_, amount(), length(), amount());
    case 9: return heft_character_set_footing(CHARACTER_, amount(), amount());
    case 10: return heft_character_set_buoyancy(CHARACTER_, number());
    case 11: return heft_character_hover(CHARACTER_, HOVER);
    case 12: return heft_character_move_to(CHARACTER_, GIVEN(HeftPosition, position()), amount());
    case 13: return heft_character_set_force(CHARACTER_, vector());
    case 14: {
        HeftCharacterTuning tuning = {sizeof tuning, amount() / 4, amount() / 3, flag(),
                                      amount(),      amount(),     amount(),     amount()};
        return heft_character_tune(CHARACTER_, OR_NULL(&tuning));
    }
    default: return keep(BODY, heft_character_get_body(CHARACTER_, &body), &body.id);
    }
}

static HeftJointAxis joint_axis(void) {
    if (byte() & 1) return (HeftJointAxis){-amount(), amount(), number(), amount(), amount(), amount(), number()};
    return (HeftJointAxis){0};
}

static HeftStatus call_joints(void) {
    HeftJoint joint = ANY(HeftJoint, JOINT);
    unsigned action = byte() % 5;
    if (action == 4) return heft_joint_destroy(fuzz.world, joint);
    if (action == 3) return heft_joint_get_load(fuzz.world, joint, OUT(HeftJointLoad));
    HeftJointDef def;
    OK(heft_joint_def_init(&def, sizeof def));
    def.type = choice(10), def.body_a = ANY(HeftBody, BODY), def.body_b = ANY(HeftBody, BODY);
    def.frame_a = pose(), def.frame_b = pose(), def.axis = joint_axis(), def.collide_connected = flag();
    if (def.type == HEFT_JOINT_SIX_AXIS)
        def.linear.x = joint_axis(), def.angular.y = joint_axis(), def.angular.z = def.axis;
    if (def.type > HEFT_JOINT_SIX_AXIS) def.ratio = number(), def.anchor_a = position(), def.anchor_b = position();
    if (def.type == HEFT_JOINT_HINGE) def.multi_turn = flag(), def.servos = flag();
    if (byte() & 1) def.break_force = 1e4f * amount();
    if (action == 2) return heft_joint_configure(fuzz.world, joint, OR_NULL(&def));
    return keep(JOINT, heft_joint_create(fuzz.world, OR_NULL(&def), &joint), &joint.id);
}

static void ignore_drawing(const HeftPosition *corners, uint32_t count, uint32_t color, void *context) {
    CHECK(corners && (count == 2 || count == 3) && color <= 0xffffff && !context);
}

static HeftBool accept_part(const HeftBodyPart *part, void *context) { return !context && part->body.id % 3; }
static HeftBool accept_pair(const HeftBodyPart *a, const HeftBodyPart *b, void *context) {
    return accept_part(a, context) || accept_part(b, context);
}

static void change_contact(HeftPendingContact *contact, void *context) {
    if (byte() & 1) contact->enabled = flag() && !context, contact->friction = amount(), contact->slide = vector();
}

static HeftStatus set_wheels(void) {
    HeftWheel wheels[ROOM];
    unsigned count = byte() % (ROOM + 1);
    for (unsigned i = 0; i < count; i++)
        wheels[i] = (HeftWheel){sizeof *wheels, vector(), length(),     length(), 4 * length(), length(),
                                length(),       length(), 9 * length(), length(), 9 * length(), length()};
    return heft_body_set_wheels(BODY_, OR_NULL(wheels), count);
}

static HeftStatus call_states(void) {
    HeftState state = ANY(HeftState, STATE);
    static uint8_t bytes[1 << 16];
    size_t size = 0;
    switch (byte() % 4) {
    case 0: return keep(STATE, heft_state_create(&state), &state.id);
    case 1: return heft_world_save(fuzz.world, state);
    case 2: return heft_world_restore(fuzz.world, state);
    default:
        if (heft_state_write(state, bytes, sizeof bytes, &size) != HEFT_OK || size > sizeof bytes) return HEFT_OK;
        if (!rarely()) OK(heft_state_read(state, bytes, size));
        return heft_state_read(state, bytes, size - byte() % 2);
    }
}

static HeftStatus call_games(void) {
    HeftJoint joint = ANY(HeftJoint, JOINT);
    HeftShape shape = {0};
    uint8_t marks[MOST_POINTS] = {0, 1, 0, 0, 1};
    switch (byte() % 27) {
    case 0: return heft_world_draw(fuzz.world, &(HeftAabb){{-3, -3, -3}, extents()}, choice(32), ignore_drawing, NULL);
    case 1: return heft_world_set_contact_hooks(fuzz.world, OR_NULL(accept_pair), OR_NULL(change_contact), NULL);
    case 2: return heft_world_explode(fuzz.world, position(), amount(), amount(), 1e3f * number(), ~byte());
    case 3:
        return heft_world_move_and_slide(fuzz.world, SHAPE_, GIVEN(HeftPose, pose()), vector(), NULL, OUT(HeftPosition),
                                         STRIDED(HeftWorldHit));
    case 4: return heft_body_get_contacts(BODY_, STRIDED(HeftContactPoint));
    case 5: return heft_body_get_bounds(BODY_, OUT(HeftAabb));
    case 6: return keep(SHAPE, heft_body_get_shape(BODY_, &shape), &shape.id);
    case 7: return heft_body_get_point_velocity(BODY_, position(), OUT(HeftVec3));
    case 8: return heft_body_set_target_pose(BODY_, GIVEN(HeftPose, pose()), amount());
    case 9: return heft_body_set_locked_translation(BODY_, choice(8));
    case 10: return heft_body_set_surface_velocity(BODY_, vector());
    case 11: return heft_body_set_collision_group(BODY_, (int)choice(3) - 1);
    case 12:
        return heft_body_set_triangle_materials(BODY_, (HeftMaterial[]){material(), material()}, byte() % 3, marks,
                                                byte() % MOST_POINTS);
    case 13: return keep(SHAPE, heft_shape_with_holes(SHAPE_, marks, byte() % 13, &shape), &shape.id);
    case 14: return heft_body_add_child(BODY_, SHAPE_, GIVEN(HeftPose, pose()), NULL);
    case 15: return heft_body_set_child(BODY_, choice(3), SHAPE_, GIVEN(HeftPose, pose()), NULL);
    case 16: return heft_body_remove_child(BODY_, choice(3));
    case 17: return set_wheels();
    case 18: return heft_body_control_wheels(BODY_, number() / 4, amount() / 4, number() / 4);
    case 19: return heft_body_get_wheel_states(BODY_, STRIDED(HeftWheelState));
    case 20: return heft_body_set_floating(BODY_, flag(), amount());
    case 21: return heft_joint_get_state(fuzz.world, joint, 1u << choice(7) % 32, OUT(HeftJointState));
    case 22: return heft_joint_set_servo(fuzz.world, joint, 1u << choice(7) % 32, number(), amount(), amount());
    case 23: return heft_joint_set_motor(fuzz.world, joint, 1u << choice(7) % 32, number(), amount());
    case 24: return heft_character_crouch(CHARACTER_, amount(), OUT(HeftBool));
    case 25: return heft_character_set_filter(CHARACTER_, filter());
    default: return heft_joint_set_target(fuzz.world, joint, 1u << choice(7) % 32, number());
    }
}

static HeftStatus call_navigators(void) {
    HeftNavigator navigator = {fuzz.handles[NAVIGATOR][0]};
    HeftCharacter agent = ANY(HeftCharacter, CHARACTER);
    HeftAgentDef def;
    OK(heft_agent_def_init(&def, sizeof def));
    def.radius = 0.5f, def.kind = choice(2), def.speed = amount();
    if (rarely()) def.radius = amount(), def.height = amount(), def.step_height = amount(), def.slope_limit = amount();
    uint32_t zones[ROOM] = {0, 1, 2, 1};
    float costs[HEFT_WALKER_KINDS] = {1 + amount(), INFINITY, 1, 1, 1, 1, 1, 1};
    switch (navigator.id ? byte() % 12 : 0) {
    case 0: {
        if (navigator.id) return heft_navigator_next_event(navigator, SIZED(HeftPathEvent));
        HeftStatus status = heft_navigator_create(fuzz.world, &(HeftNavigatorSettings){16, ~0u, 0, 20000}, &navigator);
        fuzz.handles[NAVIGATOR][0] = navigator.id;
        return status;
    }
    case 1:
        return heft_navigator_find_path(navigator, OR_NULL(&def), position(), position(), LIST(HeftPosition),
            OUT(size_t),
                                        OUT(HeftPathStatus));
    case 2: return heft_navigator_find_nearest(navigator, &def, position(), length(), OUT(HeftPosition), OUT(HeftBool));
    case 3: return heft_navigator_set_volume(navigator, byte() % 2, SHAPE_, GIVEN(HeftPose, pose()), OR_NULL(costs));
    case 4: return heft_navigator_set_zones(navigator, choice(3), OR_NULL(zones), byte() % (ROOM + 1));
    case 5: return heft_agent_set(navigator, agent, OR_NULL(&def));
    case 6: return heft_agent_set_target(navigator, agent, GIVEN(HeftPose, pose()), vector());
    case 7: return rarely()
        ? heft_agent_remove(navigator, agent)
        : heft_agent_bar_zones(navigator, agent, zones, byte() % 3);
    case 8: {
        HeftTask task = {sizeof task, choice(9), position(), extents(), amount(), flag(), length() / 2, flag(), flag(),
                         (HeftPosition[]){position(), position()}, byte() % 3};
        heft_agent_set(navigator, agent, &def);
        return heft_agent_assign(navigator, agent, OR_NULL(&task));
    }
    default: return heft_navigator_update(navigator, amount() / 4);
    }
}

static HeftStatus call_worlds(void) {
    HeftQueryFilter only = {sizeof only, ~byte(), ANY(HeftBody, BODY), {rarely() ? handle(BODY) : 0}, flag(), flag(),
                            flag(),      0,       byte() & 1 ? accept_part : NULL, NULL};
    HeftWorldSettings settings;
    OK(heft_world_settings_init(&settings, sizeof settings));
    HeftWorld world = {0};
    switch (byte() % 12) {
    case 0: return keep(WORLD, heft_world_create(NULL, OR_NULL(&world)), &world.id);
    case 1: fuzz.world = ANY(HeftWorld, WORLD); return HEFT_OK;
    case 2:
        return rarely() ? heft_world_destroy(fuzz.world) : heft_world_get_statistics(fuzz.world, SIZED(HeftStatistics));
    case 3:
        if (byte() & 1) {
            HeftWorldTuning tuning = {sizeof tuning, 20 + byte(), 1 + byte() % 8, 0.1f, 1, 0.02f, 1, 0.05f, 0.5f};
            tuning.contact_margin = amount() / 20, tuning.sleep_speed = amount(), tuning.sleep_seconds = amount();
            return heft_world_set_tuning(fuzz.world, OR_NULL(&tuning));
        }
        settings.gravity = vector(), settings.work_budget = byte() * byte(), settings.allow_sleep = flag();
        settings.max_linear_speed = 100 * amount(), settings.linear_drag = amount(), settings.wide_vectors = flag();
        settings.friction_rule = choice(5), settings.hit_speed = amount(), settings.water_current = vector();
        if (byte() & 1) settings.bounds = (HeftAabb){{-3, -3, -amount()}, {3, amount(), 3}};
        return heft_world_set_settings(fuzz.world, OR_NULL(&settings));
    case 4: return heft_world_cast_ray(fuzz.world, RAY, OR_NULL(&only), SIZED(HeftWorldHit));
    case 5: return heft_world_cast_ray_all(fuzz.world, RAY, OR_NULL(&only), STRIDED(HeftWorldHit));
    case 6:
        return heft_world_cast_shape(fuzz.world, SHAPE_, GIVEN(HeftPose, pose()), vector(), &only, SIZED(HeftWorldHit));
    case 7:
        return heft_world_overlap_shape(fuzz.world, SHAPE_, GIVEN(HeftPose, pose()), amount(), &only,
                                        STRIDED(HeftWorldHit));
    case 8:
        return heft_world_find_bodies_in_box(fuzz.world, &(HeftAabb){vector(), vector()}, &only, LIST(HeftBody),
                                             OUT(size_t));
    case 9: return heft_world_get_costliest_bodies(fuzz.world, STRIDED(HeftBodyCost));
    case 10:
        return byte() & 1 ? heft_world_stop_recording(fuzz.world)
                          : heft_world_start_recording(fuzz.world, OR_NULL("/dev/null"), 100 * byte());
    default:
        if (!rarely()) return heft_world_cast_ray_any(fuzz.world, RAY, &only, SIZED(HeftWorldHit));
        fuzz.is_failing = 1;
        return heft_world_inject_fault(fuzz.world);
    }
}

static int is_finite(HeftPosition at, HeftVec3 velocity) {
    return isfinite(at.x + at.y + at.z + velocity.x + velocity.y + velocity.z);
}

static HeftStatus step(void) {
    HeftFrame frame;
    float seconds = fuzz.steps++ < MOST_STEPS ? amount() / 24 : 0;
    HeftStatus status = heft_world_step(fuzz.world, seconds > 0.2f ? 100 : seconds, &frame, sizeof frame);
    if (status == HEFT_INTERNAL_ERROR && fuzz.is_failing && strstr(heft_last_error(), "injected")) return HEFT_OK;
    if (status == HEFT_OK) OK(heft_world_validate(fuzz.world));
    for (size_t i = 0; status == HEFT_OK && i < frame.bodies.count; i++) {
        HeftBodyState state = HEFT_RECORD(HeftBodyUpdate, frame.bodies, i)->state;
        CHECK(is_finite(state.pose.position, state.linear_velocity) &&
              isfinite(state.pose.rotation.w + state.angular_velocity.x));
    }
    for (size_t i = 0; status == HEFT_OK && i < frame.characters.count; i++) {
        HeftCharacterState state = HEFT_RECORD(HeftCharacterUpdate, frame.characters, i)->state;
        CHECK(is_finite(state.position, state.velocity));
    }
    return status;
}

static uint64_t hash_of(HeftWorld world) {
    uint64_t hash = 0;
    heft_world_get_state_hash(world, &hash);
    return hash;
}

static void call_any(void) {
    static HeftStatus (*const groups[])(void) = {make_body,   call_bodies, call_bodies, call_drives, call_characters,
                                                 call_joints, call_shapes, call_spaces, call_worlds, step,
                                                 call_games,  call_games,  call_states, step,
                                                 call_navigators};
    unsigned pick = byte();
    // Hashing applies the queue, so most calls must go without it.
    int is_watched = pick >= 200;
    uint64_t before = is_watched ? hash_of(fuzz.world) : 0;
    HeftStatus status = groups[pick % (sizeof groups / sizeof *groups)]();
    CHECK(status >= HEFT_OK && status < HEFT_INTERNAL_ERROR);
    CHECK(status == HEFT_OK || (*heft_last_error() && (!is_watched || hash_of(fuzz.world) == before)));
}

static void call_from_log(HeftLogLevel level, const char *message, void *context) {
    CHECK(level == HEFT_LOG_ERROR && context == &fuzz && strstr(message, "injected"));
    call_bodies();
    call_shapes();
}

void fuzz_calls(const uint8_t *bytes, size_t count) {
    memset(&fuzz, 0, sizeof fuzz);
    fuzz.bytes = bytes, fuzz.end = bytes + count;
    fuzz.world = new_world(-9.8f);
    fuzz.handles[WORLD][0] = fuzz.world.id;
    HeftBodyDef floor = cube_at(HEFT_BODY_STATIC, 0, -2);
    floor.geometry.data.box.half_extents = (HeftVec3){8, 8, 0.5f};
    fuzz.handles[BODY][1] = add(fuzz.world, floor).id;
    OK(heft_set_log_callback(call_from_log, &fuzz, HEFT_LOG_DEBUG));
    while (fuzz.bytes < fuzz.end) call_any();
    for (int slot = 0; slot < KINDS * SLOTS; slot++)
        destroy((enum Kind)(slot / SLOTS), fuzz.handles[slot / SLOTS][slot % SLOTS]);
}
