// Shape type convex closes a hollow prim's hole, and type prim opens it again.
run() {
    key well = prim(<0, 0, 1>, <4, 4, 2>,
        extruded(PRIM_TYPE_CYLINDER, 1, 0.7) + [PRIM_PHYSICS_SHAPE_TYPE, PRIM_PHYSICS_SHAPE_CONVEX]);
    wait(2);
    key first = marble(<0.5, 0.2, 2.5>);
    wait(2);
    near("marble over the hole, convex (m)", Z(posOf(first)), 2.15, 0.05);
    set(well, [PRIM_PHYSICS_SHAPE_TYPE, PRIM_PHYSICS_SHAPE_PRIM]);
    wait(2);
    key second = marble(<-0.5, 0.2, 2.5>);
    wait(2);
    near("marble over the hole, prim (m)", Z(posOf(second)), 0.15, 0.05);
}
