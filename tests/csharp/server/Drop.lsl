// Falls, and writes each collision event that it gets into its description, the repeated one once.
integer repeated;

note(string what) { llSetObjectDesc(llGetObjectDesc() + what + " "); }

default {
    state_entry() {
        llSetPhysicsMaterial(RESTITUTION, 0, 0, 0, 0);
        llSetStatus(STATUS_PHYSICS, TRUE);
        llSetTimerEvent(3);
    }
    timer() { repeated = TRUE; llSetTimerEvent(0); }
    collision_start(integer count) { note("start:" + llDetectedName(0)); }
    collision(integer count) { if (repeated) note("still"); repeated = FALSE; }
    collision_end(integer count) { note("end"); }
}
