// A path goes round a wall, and follows it within two seconds of a move. A marked phantom is gone round by the types
// that it costs too much, also after a reload, and an obstacle's top is no ground.
float lengthFor(integer type) {
    list path = llGetStaticPath(origin(), origin() + <20, 0, 0>, 0.3, [CHARACTER_TYPE, type]);
    float length = llList2Integer(path, -1) * HUGE;
    integer i;
    for (i = 1; i < llGetListLength(path) - 1; i++) length += llVecDist(llList2Vector(path, i - 1), llList2Vector(path, i));
    return length;
}
vector closest(vector to) { return llList2Vector(llGetClosestNavPoint(origin() + to, [GCNP_STATIC, TRUE]), 0) - origin(); }

run() {
    key wall = prim(<10, 0, 1>, <0.2, 10, 2>, []);
    wait(0.5);
    near("round a wall (m)", lengthFor(CHARACTER_TYPE_NONE), 22.7, 0.3);
    move(wall, <10, 15, 1>);
    wait(0.5);
    near("once it has moved (m)", lengthFor(CHARACTER_TYPE_NONE), 20, 0.01);
    key swamp = prim(<10, 0, 0>, <10, 10, 1>, [PRIM_PHANTOM, TRUE]);
    iwScript(swamp, "swamp");
    key table = prim(<30, 0, 0.5>, <4, 4, 1>, []);
    await("marked", 1, 5);
    wait(0.5);
    iwReload(swamp);
    wait(2);
    near("for type A (m)", lengthFor(CHARACTER_TYPE_A), 24.4, 0.5);
    near("for type B (m)", lengthFor(CHARACTER_TYPE_B), 20, 0.01);
    near("closest over a table (m)", Z(closest(<30, 0, 2>)), 1, 0.01);
    iwScript(table, "table");
    await("marked", 2, 5);
    near("closest over an obstacle (m)", level(closest(<30, 0, 2>) - <30, 0, 0>), 2.3, 0.15);
    exactly("points in the sky", llGetListLength(llGetClosestNavPoint(origin() + <0, 0, 9>, [GCNP_RADIUS, 5.0])), 0);
    exactly("code from the sky", (integer)llList2CSV(llGetStaticPath(origin() + <0, 0, 90>, origin(), 0.3, [])), PU_FAILURE_INVALID_START);
}

//== swamp
default {
    state_entry() {
        heftSetNavigation(OPT_MATERIAL_VOLUME, [5.0, 1, 1, -1]);
        note("marked", "");
        llRemoveInventory(llGetScriptName());
    }
}

//== table
default { state_entry() { heftSetNavigation(OPT_STATIC_OBSTACLE, []); note("marked", ""); } }
