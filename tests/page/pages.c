// Writes the page and the recording that page.test.mjs looks at, into the current folder.
#include "../c/world_support.h"

enum { ROWS = 100, COLUMNS = 200, FALLING_ROWS = 10, FRAMES = 20 };

// One cube, whose name is the title too.
static void write_named(const char *name) {
    HeftWorld world = new_world(0);
    HeftBodyDef def = cube_at(HEFT_BODY_DYNAMIC, 3, 7);
    def.user_data = 1;
    add(world, def);
    HeftLabel label = {.user_data = 1, .name = name};
    OK(heft_world_write_page(world, "named.html", name, &label, 1));
    OK(heft_world_destroy(world));
}

// 20,000 prims of three shapes, of which 2,000 fall.
static void record_crowd(void) {
    HeftWorld world = new_world(-9.8f);
    for (int prim = 0; prim < ROWS * COLUMNS; prim++) {
        int row = prim / COLUMNS;
        HeftBodyDef def = cube_at(row < FALLING_ROWS ? HEFT_BODY_DYNAMIC : HEFT_BODY_STATIC, 2 * (prim % COLUMNS), 0);
        def.pose.position.y = 2 * row;
        if (prim % 7 == 1) {
            def.geometry.kind = HEFT_GEOMETRY_SPHERE;
            def.geometry.data.sphere.radius = 0.5f;
        } else if (prim % 7 == 2) {
            def.geometry.kind = HEFT_GEOMETRY_CYLINDER;
            def.geometry.data.cylinder.radius = def.geometry.data.cylinder.half_height = 0.5f;
        }
        add(world, def);
    }
    OK(heft_world_start_recording(world, "crowd.heft", 100000000));
    for (int frame = 0; frame < FRAMES; frame++) OK(heft_world_step(world, 0.1f, NULL, 0));
    OK(heft_world_stop_recording(world));
    OK(heft_world_destroy(world));
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    write_named(arguments[1]);
    record_crowd();
    return 0;
}
