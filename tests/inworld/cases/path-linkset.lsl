// A linkset in a sky build is a character of its own size. It stands while it is selected, goes on afterwards, and a
// detector on its way senses it.
run() {
    prim(<10, 0, 999.5>, <30, 10, 1>, []);
    iwScript(prim(<12, 0, 1001>, <0.5, 10, 2>, []), "gate");
    key cart = prim(<0, 0, 1001>, <1, 1, 0.5>, []);
    iwLink(cart, [prim(<0, 0, 1001.5>, <0.5, 0.5, 0.5>, []), prim(<0, 0, 1000.5>, <0.5, 0.5, 0.5>, [])]);
    iwScript(cart, "cart");
    wait(3);
    near("height (m)", Z(posOf(cart)), 1000.75, 0.02);
    iwSelect(cart, TRUE);
    wait(0.5);
    atMost("speed while it is selected (m/s)", level(travel(cart, 1)), 0.001);
    iwSelect(cart, FALSE);
    await("news", 3, 15);
    allNoted("news", "gate; 0; 1");
    near("x at the end (m)", X(posOf(cart)), 20, 0.3);
}

//== gate
default {
    state_entry() { llVolumeDetect(TRUE); }
    collision_start(integer count) { note("news", "gate"); }
}

//== cart
default {
    state_entry() {
        llCreateCharacter([CHARACTER_DESIRED_SPEED, 2.5]);
        llNavigateTo(origin() + <20, 0, 1000>, []);
    }
    path_update(integer type, list reserved) { note("news", (string)type); }
}
