// An uploaded arch with a triangle physics shape: one avatar walks through it, another is stopped by its pillar.
run() {
    list arch = [<-0.5, -0.5, -0.5>, <0.5, -0.15, 0.25>, <-0.5, 0.15, -0.5>, <0.5, 0.5, 0.25>,
        <-0.5, -0.5, 0.25>, <0.5, 0.5, 0.5>];
    set(mesh(<4, 0, 2>, <1, 8, 4>, "triangles", arch), [PRIM_PHYSICS_SHAPE_TYPE, PRIM_PHYSICS_SHAPE_PRIM]);
    key through = avatar(ZERO_VECTOR);
    key blocked = avatar(<0, 2.6, 0>);
    wait(3);
    hold(through, 0, FORWARD, FRAME);
    hold(blocked, 0, FORWARD, 3);
    atLeast("the first reached (m)", X(posOf(through)), 7);
    near("the second reached (m)", X(posOf(blocked)), 3.2, 0.15);
}
