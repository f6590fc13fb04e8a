// What the examples share. Each checks its own result, and writes a page to watch if it is given a file's name.
#pragma once

#include <heft.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define STEP (1.0f / 60)
#define CHECK(condition) ((condition) ? (void)0 : (fprintf(stderr, "not %s. %s\n", #condition, heft_last_error()), exit(1)))
#define OK(call) CHECK((call) == HEFT_OK)

static HeftWorld world;
static HeftFilm film;
static int steps;

static inline void begin(void) {
    OK(heft_world_create(NULL, &world));
    OK(heft_film_create(&film));
}

static inline HeftBodyDef box(HeftBodyType type, HeftPosition center, HeftVec3 half_extents) {
    HeftBodyDef def;
    OK(heft_body_def_init(&def, sizeof def));
    def.type = type;
    def.pose.position = center;
    def.geometry.kind = HEFT_GEOMETRY_BOX;
    def.geometry.data.box.half_extents = half_extents;
    return def;
}

static inline HeftBody add(HeftBodyDef def) {
    HeftBody body;
    OK(heft_body_create(world, &def, &body));
    return body;
}

static inline HeftBodyState state_of(HeftBody body) {
    HeftBodyState state;
    OK(heft_body_get_state(world, body, &state, sizeof state));
    return state;
}

static inline void run(float seconds) {
    for (long left = lroundf(seconds / STEP); left > 0; left--) {
        OK(heft_world_step(world, STEP, NULL, 0));
        if (steps++ % 3 == 0) OK(heft_world_add_to_film(world, film, (float)steps * STEP));
    }
}

static inline int end(int argc, char **argv) {
    if (argc > 1) OK(heft_film_write_page(film, argv[1], "An example of Heft", NULL, 0));
    OK(heft_film_destroy(film));
    return heft_world_destroy(world);
}
