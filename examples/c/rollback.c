// A networked game guesses that a player did nothing, learns better, and steps again from a saved state.
// It ends with the same bits as the peer who knew all along, and who got the state as bytes.
#include "example.h"

static uint64_t play(HeftBody ball, float kick) {
    OK(heft_body_set_linear_velocity(world, ball, (HeftVec3){kick, 0, 0}));
    run(2);
    uint64_t hash;
    OK(heft_world_get_state_hash(world, &hash));
    return hash;
}

int main(int argc, char **argv) {
    begin();
    add(box(HEFT_BODY_STATIC, (HeftPosition){0, 0, -0.5}, (HeftVec3){20, 20, 0.5f}));
    for (int level = 0; level < 6; level++)
        add(box(HEFT_BODY_DYNAMIC, (HeftPosition){0, 0, 0.25 + 0.5 * level}, (HeftVec3){0.25f, 0.25f, 0.25f}));
    HeftBody puck = add(box(HEFT_BODY_DYNAMIC, (HeftPosition){-3, 0, 0.3}, (HeftVec3){0.4f, 0.4f, 0.3f}));
    run(0.25f);

    HeftState saved;
    OK(heft_state_create(&saved));
    OK(heft_world_save(world, saved));
    uint64_t guessed = play(puck, 0);
    OK(heft_world_restore(world, saved));
    uint64_t corrected = play(puck, 12);

    size_t size;
    OK(heft_state_write(saved, NULL, 0, &size));
    uint8_t *bytes = malloc(size);
    OK(heft_state_write(saved, bytes, size, &size));
    OK(heft_world_destroy(world));
    OK(heft_world_create(NULL, &world));
    OK(heft_state_read(saved, bytes, size));
    OK(heft_world_restore(world, saved));
    CHECK(corrected != guessed && play(puck, 12) == corrected);
    printf("Both agree, from %zu bytes\n", size);

    free(bytes);
    OK(heft_state_destroy(saved));
    return end(argc, argv);
}
