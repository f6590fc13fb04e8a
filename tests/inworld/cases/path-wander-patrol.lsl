// The example pet wanders near where it starts. A patrol that pauses is told of each point, in turn.
run() {
    key pet = prim(<30, 0, 1>, <0.5, 0.5, 0.5>, []);
    iwScript(pet, "Pet");
    key guard = prim(<0, 0, 1>, <0.5, 0.5, 1.5>, []);
    iwScript(guard, "guard");
    float way;
    float furthest;
    float end = now() + 20;
    while (now() < end) {
        way += level(travel(pet, 0.5)) / 2;
        furthest = larger(furthest, llFabs(X(posOf(pet)) - 30));
    }
    between("the pet's way (m)", way, 15, 45);
    between("its furthest along x (m)", furthest, 1, 10.3);
    exactly("first stops", llList2CSV(llList2List(iwNotes("stop"), 0, 3)) == "-6, 6, 0, -6", TRUE);
}

//== guard
default {
    state_entry() {
        llCreateCharacter([]);
        vector o = origin();
        llPatrolPoints([o + <-6, 0, 0>, o + <6, 0, 0>, o + <0, 6, 0>], [PATROL_PAUSE_AT_WAYPOINTS, TRUE]);
    }
    path_update(integer type, list reserved) { if (type == PU_GOAL_REACHED) note("stop", (string)llRound(X(here()))); }
}
