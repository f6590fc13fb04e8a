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

// One owner's heap, which is over the budget and lies inside a barn, and another's ball that is dropped beside it.
static void record_overload(void) {
    enum { CUBES = 1200, BARN = 5000, BALL, GRIEFER = 7, NEIGHBOUR };
    HeftWorld world = new_world(-9.8f);
    HeftWorldSettings settings;
    OK(heft_world_get_settings(world, &settings, sizeof settings));
    settings.work_budget = 10000;
    OK(heft_world_set_settings(world, &settings));
    HeftBodyDef barn = cube_at(HEFT_BODY_STATIC, 0, 0);
    barn.geometry.data.box.half_extents = (HeftVec3){20, 20, 20};
    barn.sensor = 1;
    barn.user_data = BARN;
    add(world, barn);
    HeftBodyDef ball = cube_at(HEFT_BODY_DYNAMIC, 60, 0);
    ball.user_data = BALL;
    ball.group = NEIGHBOUR;
    add(world, ball);
    OK(heft_world_start_recording(world, "overload.heft", 100000000));
    HeftLabel labels[] = {{BARN, "Barn"}, {BALL, "Beach ball"}};
    OK(heft_world_label_recording(world, labels, 2));
    OK(heft_world_name_group(world, GRIEFER, "The heap's owner"));
    OK(heft_world_name_group(world, NEIGHBOUR, "The ball's owner"));
    for (int frame = 0; frame < FRAMES; frame++) {
        for (int cube = 0; cube < CUBES && frame == FRAMES / 2; cube++) {
            HeftBodyDef def = cube_at(HEFT_BODY_DYNAMIC, cube % 10, cube / 100);
            def.pose.position.y = cube / 10 % 10;
            def.user_data = 1 + (uint64_t)cube;
            def.group = GRIEFER;
            add(world, def);
        }
        OK(heft_world_step(world, 0.05f, NULL, 0));
    }
    OK(heft_world_stop_recording(world));
    OK(heft_world_destroy(world));
}

// A character that has just set out across a floor.
static void write_path(void) {
    HeftWorld world = new_world(-9.8f);
    HeftBodyDef floor = cube_at(HEFT_BODY_STATIC, 0, -1.4);
    floor.geometry.data.box.half_extents = (HeftVec3){6, 6, 0.5f};
    add(world, floor);
    HeftCharacterDef def;
    HeftCharacter walker;
    HeftNavigator navigator;
    HeftFilm film;
    OK(heft_character_def_init(&def, sizeof def));
    OK(heft_character_create(world, &def, &walker));
    OK(heft_navigator_create(world, &(HeftNavigatorSettings){sizeof(HeftNavigatorSettings), ~0u, 0, ~0u}, &navigator));
    OK(heft_agent_set(navigator, walker, NULL));
    OK(heft_agent_assign(navigator, walker,
        &(HeftTask){.size = sizeof(HeftTask), .type = HEFT_TASK_GO_TO, .point = {5, 5, 0}}));
    for (int frame = 0; frame < 4; frame++) {
        OK(heft_navigator_update(navigator, 0.1f));
        run(world, 0.1f);
    }
    OK(heft_film_create(&film));
    OK(heft_world_add_to_film(world, film, 0));
    OK(heft_navigator_add_to_film(navigator, film));
    OK(heft_film_write_page(film, "path.html", "A path", NULL, 0));
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    write_named(arguments[1]);
    write_path();
    record_crowd();
    record_overload();
    return 0;
}
