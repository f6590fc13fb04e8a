// llSetForce in an attachment acts on its wearer, which jet packs and flight assists rely on. A force of 1.5 times the
// weight lifts the avatar at g/2: 9.8 m in 2 s. Expected: Second Life's documents. The host passes the call to no
// engine.
run() {
    key npc = avatar(ZERO_VECTOR);
    key pack = prim(<0, 3, 1>, <0.1, 0.1, 0.1>, []);
    wait(2);
    iwWear(npc, pack);
    iwScript(pack, "pack");
    while (!count("on")) wait(FRAME);
    wait(2);
    between("feet after 2 s (m)", feetOf(npc), 6, 12);
}

//== pack
default {
    state_entry() {
        llSetForce(<0, 0, 1.5 * G * llGetMass()>, FALSE);
        note("on", "");
    }
}
