// A program written against the first release, whose header lies beside it. Only add to it.
#include <heft.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "line %d: not %s (%s)\n", __LINE__, #condition, heft_last_error());    \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)
#define OK(call) CHECK((call) == HEFT_OK)
#define NEAR(value, expected, tolerance) CHECK(fabs((double)(value) - (expected)) <= (tolerance))
// On the heap, where valgrind sees the library touch a byte beyond the size that this program knows.
#define NEW(type, name) type *name = blocks[block_count++] = malloc(sizeof(type))

static void *blocks[32];
static int block_count;

static HeftBody add_box(HeftWorld world, HeftBodyType type, HeftPosition position, HeftVec3 half_extents) {
    NEW(HeftBodyDef, def);
    OK(heft_body_def_init(def, sizeof *def));
    def->type = type;
    def->geometry.kind = HEFT_GEOMETRY_BOX;
    def->geometry.data.box.half_extents = half_extents;
    def->pose.position = position;
    HeftBody body;
    OK(heft_body_create(world, def, &body));
    return body;
}

static HeftBodyState state_of(HeftWorld world, HeftBody body) {
    NEW(HeftBodyState, state);
    OK(heft_body_get_state(world, body, state, sizeof *state));
    return *state;
}

int main(void) {
    CHECK(heft_abi_version() >> 16 == HEFT_ABI_MAJOR);
    NEW(HeftWorldSettings, settings);
    OK(heft_world_settings_init(settings, sizeof *settings));
    settings->gravity.z = -10;
    HeftWorld world;
    OK(heft_world_create(settings, &world));

    const HeftVec3 half = {0.5f, 0.5f, 0.5f};
    add_box(world, HEFT_BODY_STATIC, (HeftPosition){0, 0, -1}, (HeftVec3){50, 50, 1});
    HeftBody falling = add_box(world, HEFT_BODY_DYNAMIC, (HeftPosition){0, 0, 3}, half);

    NEW(HeftJointDef, hook);
    OK(heft_joint_def_init(hook, sizeof *hook));
    hook->type = HEFT_JOINT_BALL;
    hook->body_b = add_box(world, HEFT_BODY_DYNAMIC, (HeftPosition){-5, 0, 3}, half);
    hook->frame_a.position = (HeftPosition){-5, 0, 5};
    hook->frame_b.position.z = 2;
    HeftJoint joint;
    OK(heft_joint_create(world, hook, &joint));

    NEW(HeftCharacterDef, person);
    OK(heft_character_def_init(person, sizeof *person));
    person->position = (HeftPosition){5, 0, 0.9};
    HeftCharacter walker;
    OK(heft_character_create(world, person, &walker));
    OK(heft_character_steer(world, walker, (HeftVec3){2, 0, 0}));

    NEW(HeftVehicleDef, craft);
    OK(heft_vehicle_def_init(craft, sizeof *craft, HEFT_VEHICLE_CAR, HEFT_VEHICLE_MODEL_UBODE));
    craft->buoyancy = 1;
    HeftBody floating = add_box(world, HEFT_BODY_DYNAMIC, (HeftPosition){0, 10, 8}, half);
    OK(heft_body_set_vehicle(world, floating, craft));

    NEW(HeftFrame, frame);
    for (int step = 0; step < 44; step++) OK(heft_world_step(world, 1.0f / 11, frame, sizeof *frame));
    CHECK(frame->characters.count == 1);
    NEAR(HEFT_RECORD(HeftCharacterUpdate, frame->characters, 0)->state.velocity.x, 2, 0.01);
    NEAR(state_of(world, falling).pose.position.z, 0.5, 0.01);
    NEAR(state_of(world, hook->body_b).pose.position.z, 3, 0.01);
    NEAR(state_of(world, floating).pose.position.z, 8, 0.01);

    NEW(HeftCharacterState, pace);
    OK(heft_character_get_state(world, walker, pace, sizeof *pace));
    CHECK(pace->supported);
    NEW(HeftStatistics, statistics);
    OK(heft_world_get_statistics(world, statistics, sizeof *statistics));
    CHECK(statistics->bodies == 5 && statistics->joints == 1);

    NEW(HeftQueryFilter, filter);
    OK(heft_query_filter_init(filter, sizeof *filter));
    NEW(HeftWorldHit, hit);
    OK(heft_world_cast_ray(world, &(HeftRay){{0, 0, 11}, {0, 0, -1}}, filter, hit, sizeof *hit));
    CHECK(hit->found && hit->part.body.id == falling.id);
    NEAR(hit->distance, 10, 0.01);

    while (block_count > 0) free(blocks[--block_count]);
    return heft_world_destroy(world);
}
