// An NPC goes through a door and up the stairs behind it, animated, and its script is told. Another order overrules it.
run() {
    prim(<5, -4.6, 1.5>, <0.2, 12, 3>, []);
    prim(<5, 6.6, 1.5>, <0.2, 8, 3>, []);
    integer i;
    for (i = 1; i <= 10; i++) prim(<8 + 0.4 * i, -3, 0.15 * i>, <0.4, 1.5, 0.3 * i>, []);
    prim(<14.2, -3, 2.9>, <4, 4, 0.2>, []);
    key npc = avatar(<0, -3, 0>);
    note("npc", npc);
    wait(1);
    iwScript(prim(<0, 15, 1>, <1, 1, 1>, []), "guide");
    await("sent", 1, 5);
    wait(1.2);
    exactly("it walks", llGetAnimation(npc) == "Walking", TRUE);
    near("speed (m/s)", level(velOf(npc)), 3.2, 0.2);
    await("news", 2, 15);
    allNoted("news", "0; 1");
    wait(1);
    atMost("distance from the goal (m)", llVecDist(posOf(npc), <15, -3, 3 + STAND>), 0.3);
    exactly("it stands", llGetAnimation(npc) == "Standing", TRUE);
    heftNpcNavigateTo(npc, origin(), OS_NPC_RUNNING);
    wait(2.2);
    osNpcStopMoveToTarget(npc);
    wait(1);
    atMost("speed once it is told to stop (m/s)", level(travel(npc, 1)), 0.01);
    between("x there (m)", X(posOf(npc)), 3, 12);
}

//== guide
default {
    state_entry() {
        heftNpcNavigateTo((key)noted("npc", 0), origin() + <15, -3, 3>, 0);
        note("sent", "");
    }
    path_update(integer type, list about) { if (llList2String(about, 0) == noted("npc", 0)) note("news", (string)type); }
}
