// A character hides from an avatar behind a wall, and runs when it is seen. Then it flees 15 m from a point.
run() {
    prim(<8, 0, 1.5>, <0.5, 6, 3>, []);
    key hunter = prim(<0, 0, 0.5>, <0.5, 0.5, 1>, []);
    note("hunter", hunter);
    key mouse = prim(<4, 0, 1>, <0.5, 0.5, 0.5>, []);
    iwScript(mouse, "mouse");
    await("news", 1, 10);
    atLeast("x once it is hidden (m)", X(posOf(mouse)), 8);
    move(hunter, <16, 0, 0.5>);
    await("news", 5, 20);
    allNoted("news", "7; 8; 7; 0; 1");
    near("distance fled (m)", level(posOf(mouse) - <16, 0, 0>), 15.3, 0.5);
}

//== mouse
default {
    state_entry() {
        llCreateCharacter([]);
        llEvade((key)noted("hunter", 0), []);
    }
    path_update(integer type, list reserved) {
        note("news", (string)type);
        if (count("news") == 3) llFleeFrom(origin() + <16, 0, 0>, 15, []);
    }
}
