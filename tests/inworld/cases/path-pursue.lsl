// A character follows an avatar at 2 m behind, and is told when that has gone.
run() {
    key owner = avatar(<0, 0, 0>);
    note("owner", owner);
    key dog = prim(<0, -8, 1>, <0.5, 0.5, 0.5>, []);
    iwScript(dog, "dog");
    wait(2);
    hold(owner, 0, FORWARD, 5);
    hold(owner, 0, 0, 3);
    atMost("distance from its place (m)", level(posOf(dog) - posOf(owner) + <2, 0, 0>), 0.8);
    exactly("last news", (integer)noted("news", -1), PU_GOAL_REACHED);
    iwRemove(owner);
    wait(2);
    exactly("news after that", (integer)noted("news", -1), PU_FAILURE_TARGET_GONE);
}

//== dog
default {
    state_entry() {
        llCreateCharacter([]);
        llPursue((key)noted("owner", 0), [PURSUIT_OFFSET, <-2, 0, 0>, PURSUIT_GOAL_TOLERANCE, 0.5, PURSUIT_INTERCEPT, FALSE]);
    }
    path_update(integer type, list reserved) { note("news", (string)type); }
}
