#include <heft.h>
#include <stdio.h>

int main(void) {
    HeftWorld world;
    heft_world_create(NULL, &world);

    HeftBodyDef def;
    heft_body_def_init(&def, sizeof def);
    def.geometry.kind = HEFT_GEOMETRY_BOX;
    def.geometry.data.box.half_extents = (HeftVec3){10, 10, 1};
    def.pose.position.z = -1; // metres, with Z up
    HeftBody floor, box;
    heft_body_create(world, &def, &floor);

    def.type = HEFT_BODY_DYNAMIC;
    def.geometry.data.box.half_extents = (HeftVec3){0.5f, 0.5f, 0.5f};
    def.pose.position.z = 5;
    if (heft_body_create(world, &def, &box) != HEFT_OK) { // every call returns a status
        fprintf(stderr, "%s\n", heft_last_error());
        return 1;
    }

    for (int frame = 0; frame < 180; frame++) heft_world_step(world, 1.0f / 60, NULL, 0);

    HeftPosition position;
    heft_body_get_position(world, box, &position);
    printf("The box rests at z = %.2f\n", position.z);
    return heft_world_destroy(world);
}
