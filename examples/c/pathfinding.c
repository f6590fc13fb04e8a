// A character finds its way round a wall and up a ramp. The page shows the mesh and the path.
#include "example.h"

int main(int argc, char **argv) {
    begin();
    add(box(HEFT_BODY_STATIC, (HeftPosition){8, 0, -0.5}, (HeftVec3){12, 8, 0.5f}));
    add(box(HEFT_BODY_STATIC, (HeftPosition){4, -2, 1}, (HeftVec3){0.1f, 6, 1}));
    add(box(HEFT_BODY_STATIC, (HeftPosition){16, -4, 1}, (HeftVec3){2, 2, 1}));
    HeftBodyDef ramp = box(HEFT_BODY_STATIC, (HeftPosition){11.5, -4, 0.95}, (HeftVec3){2.7f, 1, 0.05f});
    ramp.pose.rotation = (HeftQuat){0, -sinf(0.19f), 0, cosf(0.19f)};
    add(ramp);

    HeftNavigatorSettings settings;
    OK(heft_navigator_settings_init(&settings, sizeof settings));
    settings.background = 0; // these steps do not wait for a clock, so they wait for the path
    HeftNavigator navigator;
    OK(heft_navigator_create(world, &settings, &navigator));

    HeftTask task = {.size = sizeof task, .type = HEFT_TASK_GO_TO};
    HeftBool found;
    OK(heft_navigator_find_nearest(navigator, NULL, (HeftPosition){16, -4, 3}, 5, &task.point, &found));
    HeftPosition points[32];
    size_t count;
    HeftPathStatus status;
    OK(heft_navigator_find_path(navigator, NULL, (HeftPosition){0, 0, 0}, task.point, points, 32, &count, &status));
    CHECK(found && status == HEFT_PATH_REACHED && points[1].y > 4 && fabs(points[count - 1].z - 2) < 0.1);

    HeftCharacterDef def;
    OK(heft_character_def_init(&def, sizeof def));
    def.position.z = 0.9;
    HeftCharacter walker;
    OK(heft_character_create(world, &def, &walker));
    OK(heft_agent_set(navigator, walker, NULL));
    OK(heft_agent_assign(navigator, walker, &task));
    for (HeftPathEvent event = {0}; event.status != HEFT_PATH_REACHED;) {
        OK(heft_navigator_update(navigator, STEP));
        OK(heft_navigator_next_event(navigator, &event, sizeof event));
        run(STEP);
        OK(heft_navigator_add_to_film(navigator, film));
        CHECK(steps < 900);
    }
    printf("It took a path of %zu points in %.1f s\n", count, (float)steps * STEP);
    OK(heft_navigator_destroy(navigator));
    return end(argc, argv);
}
