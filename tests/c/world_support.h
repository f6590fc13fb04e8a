// Checks and small builders for the tests of worlds.
#pragma once

#include <heft.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                                     \
    do {                                                                                                     \
        if (!(condition)) {                                                                                  \
            fprintf(stderr, "%s:%d: not %s (last error: %s)\n", __FILE__, __LINE__, #condition, heft_last_error()); \
            exit(1);                                                                                         \
        }                                                                                                    \
    } while (0)
#define OK(call) CHECK((call) == HEFT_OK)
#define NEAR(value, expected, tolerance) CHECK(fabs((double)(value) - (expected)) <= (tolerance))

static inline HeftWorld new_world(float gravity) {
    HeftWorldSettings settings;
    OK(heft_world_settings_init(&settings, sizeof settings));
    settings.gravity.z = gravity;
    HeftWorld world;
    OK(heft_world_create(&settings, &world));
    return world;
}

// A cube of 1 m and 1000 kg.
static inline HeftBodyDef cube_at(HeftBodyType type, double x, double z) {
    HeftBodyDef def;
    OK(heft_body_def_init(&def, sizeof def));
    def.type = type;
    def.geometry.kind = HEFT_GEOMETRY_BOX;
    HeftVec3 half = {0.5f, 0.5f, 0.5f};
    def.geometry.data.box.half_extents = half;
    def.pose.position.x = x;
    def.pose.position.z = z;
    return def;
}

static inline HeftBody add(HeftWorld world, HeftBodyDef def) {
    HeftBody body;
    OK(heft_body_create(world, &def, &body));
    return body;
}

static inline HeftBodyState state_of(HeftWorld world, HeftBody body) {
    HeftBodyState state;
    OK(heft_body_get_state(world, body, &state, sizeof state));
    return state;
}

static inline void run(HeftWorld world, float seconds) {
    OK(heft_world_step(world, seconds, NULL, 0));
    OK(heft_world_validate(world));
}

static inline HeftWorldHit cast_down(HeftWorld world, double x, const HeftQueryFilter *filter) {
    HeftRay ray = {{x, 0, 100}, {x, 0, -100}};
    HeftWorldHit hit;
    OK(heft_world_cast_ray(world, &ray, filter, &hit, sizeof hit));
    return hit;
}
