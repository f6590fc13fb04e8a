// A pet that wanders near where it is rezzed. A touch makes it follow you, and another lets it go.
key friend = NULL_KEY;

wander() {
    friend = NULL_KEY;
    llWanderWithin(llGetPos(), <10, 10, 3>, [WANDER_PAUSE_AT_WAYPOINTS, TRUE]);
}

default {
    state_entry() {
        llCreateCharacter([CHARACTER_DESIRED_SPEED, 2.0]);
        wander();
    }
    on_rez(integer parameter) { wander(); }
    touch_start(integer count) {
        if (friend == llDetectedKey(0)) wander();
        else llPursue(friend = llDetectedKey(0), [PURSUIT_OFFSET, <-1.5, 0, 0>]);
    }
    path_update(integer type, list reserved) {
        if (type == PU_FAILURE_TARGET_GONE) wander();
    }
}
