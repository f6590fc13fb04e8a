// A character goes round a wall, faces its way, and is told that it is near and then there. A shut pen and a point in
// the air give their codes. Once it is reloaded it is still a character, and once it is deleted a physical object.
run() {
    prim(<5, 0, 1>, <0.3, 8, 2>, []);
    prim(<20, 0, 1>, <6, 6, 2>, extruded(PRIM_TYPE_BOX, 1, 0.8));
    key pet = prim(<0, 0, 1>, <0.5, 0.5, 0.8>, []);
    iwScript(pet, "pet");
    await("sent", 1, 5);
    wait(1.5);
    near("speed (m/s)", level(velOf(pet)), 3, 0.1);
    near("heading off its course (degrees)", heading(llRot2Fwd(rotOf(pet))) - heading(velOf(pet)), 0, 5);
    await("news", 4, 15);
    allNoted("news", "0; 1; 4; 3");
    atMost("distance from the goal (m)", llVecDist(posOf(pet), <10, 0, 0.4>), 0.25);
    iwReload(pet);
    iwScript(pet, "again");
    await("news", 6, 10);
    near("y after a reload (m)", Y(posOf(pet)), 6, 0.25);
    await("deleted", 1, 3);
    wait(3);
    near("height as a box on its side (m)", Z(posOf(pet)), 0.25, 0.02);
}

//== pet
default {
    state_entry() {
        llCreateCharacter([CHARACTER_DESIRED_SPEED, 3]);
        llNavigateTo(origin() + <10, 0, 1>, []);
        note("sent", "");
    }
    path_update(integer type, list reserved) {
        if (type == PU_GOAL_REACHED) llNavigateTo(origin() + <20, 0, 0>, []);
        if (type == PU_FAILURE_UNREACHABLE) llNavigateTo(origin() + <0, 0, 40>, []);
        note("news", (string)type);
        if (type == PU_FAILURE_INVALID_GOAL) llRemoveInventory(llGetScriptName());
    }
}

//== again
default {
    state_entry() { llNavigateTo(origin() + <10, 6, 9>, [FORCE_DIRECT_PATH, TRUE]); }
    path_update(integer type, list reserved) {
        note("news", (string)type);
        if (type != PU_GOAL_REACHED) return;
        wait(0.5);
        llDeleteCharacter();
        wait(0.3);
        llSetVelocity(<0, 0, 3>, FALSE);
        llSetAngularVelocity(<2.6, 0, 0>, FALSE);
        note("deleted", "");
    }
}
