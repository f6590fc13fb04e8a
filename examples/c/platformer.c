// A game's character takes a run-up, jumps a gap, and crawls through a duct in which it cannot stand up.
#include "example.h"

static HeftCharacter hero;

static HeftCharacterState run_to(double x) {
    for (int frame = 0;; frame++) {
        HeftCharacterState state;
        OK(heft_character_get_state(world, hero, &state, sizeof state));
        if (state.position.x >= x) return state;
        CHECK(frame < 300);
        run(STEP);
    }
}

static HeftBool take_height(float height) {
    HeftBool done;
    OK(heft_character_crouch(world, hero, height, &done));
    return done;
}

int main(int argc, char **argv) {
    begin();
    add(box(HEFT_BODY_STATIC, (HeftPosition){2, 0, -0.5}, (HeftVec3){4, 2, 0.5f}));
    add(box(HEFT_BODY_STATIC, (HeftPosition){17, 0, 0.5}, (HeftVec3){8, 2, 0.5f}));
    add(box(HEFT_BODY_STATIC, (HeftPosition){17, 0, 2.7}, (HeftVec3){2, 2, 0.5f}));

    HeftCharacterDef def;
    OK(heft_character_def_init(&def, sizeof def));
    def.position.z = 0.9;
    def.acceleration = 12;
    def.air_acceleration = 3;
    OK(heft_character_create(world, &def, &hero));

    OK(heft_character_steer(world, hero, (HeftVec3){6, 0, 0}));
    run_to(5.7);
    OK(heft_character_jump(world, hero, 6));
    CHECK(run_to(13).supported && take_height(1));
    OK(heft_character_steer(world, hero, (HeftVec3){2, 0, 0}));
    run_to(17);
    CHECK(!take_height(1.8f));
    run_to(20);
    CHECK(take_height(1.8f));
    printf("It ends with its feet at z = %.2f\n", run_to(22).position.z - 0.9);
    return end(argc, argv);
}
