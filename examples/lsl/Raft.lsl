// Makes a prim float with 30% of it under water. It sinks deeper under a load.
default {
    state_entry() {
        llSetPhysicsMaterial(DENSITY, 0, 0, 0, 300);
        heftSetFloating(TRUE, 1.0);
        llSetStatus(STATUS_PHYSICS, TRUE);
    }
}
