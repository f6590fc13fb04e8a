// A stranger's character goes round a parcel that bars objects, and says so when it is sent in. So does an NPC.
run() {
    vector corner = <llFloor(X(origin()) / 4) * 4, llFloor(Y(origin()) / 4) * 4, 0>;
    iwBarParcel(corner + <8, -4, 0>, corner + <16, 8, 0>);
    key pet = prim(<0, 0, 1>, <0.5, 0.5, 0.5>, []);
    iwGiveAway(pet);
    wait(2);
    iwScript(pet, "pet");
    integer trespassed;
    float end = now() + 12;
    for (; count("news") < 3 && now() < end; wait(FRAME)) {
        vector at = posOf(pet) + origin() - corner;
        if (at.x > 8 && at.x < 16 && at.y > -4 && at.y < 8) trespassed = TRUE;
    }
    allNoted("news", "0; 1; 11");
    exactly("it trespassed", trespassed, FALSE);
    key npc = avatar(<0, 5, 0>);
    note("npc", npc);
    iwScript(prim(<0, 15, 1>, <1, 1, 1>, []), "guide");
    await("of the NPC", 1, 5);
    allNoted("of the NPC", "11");
}

//== guide
default {
    state_entry() { heftNpcNavigateTo((key)noted("npc", 0), origin() + <11, 0, 0>, 0); }
    path_update(integer type, list about) { note("of the NPC", (string)type); }
}

//== pet
default {
    state_entry() {
        llCreateCharacter([]);
        llNavigateTo(origin() + <22, 0, 0>, []);
    }
    path_update(integer type, list reserved) {
        if (type == PU_GOAL_REACHED) llNavigateTo(origin() + <11, 0, 0>, []);
        note("news", (string)type);
    }
}
