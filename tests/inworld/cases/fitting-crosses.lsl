// A car whose script is gone keeps its wheels and its throttle in the next region.
// site: border
run() {
    key car = prim(<0, 0, 1>, <4, 1.8, 0.4>, []);
    iwScript(car, "car");
    float end = now() + 15;
    while (regionOf(car) != "East" && now() < end) wait(FRAME);
    exactly("it arrived", regionOf(car) == "East", TRUE);
    wait(1);
    float speed = X(velOf(car));
    between("speed (m/s)", speed, 8, 12);
    wait(1);
    between("speed gained in 1 s (m/s)", X(velOf(car)) - speed, 1.2, 2);
    near("ride height (m)", Z(posOf(car)), 0.44, 0.02);
}

//== car
list wheel(float x, float y) { return [<x, y, 0.1>, 0.35, 0.3, 0, 0.2 * llGetMass(), 0]; }
default {
    state_entry() {
        heftSetWheels(1.5, 1, wheel(1.5, 0.9) + wheel(1.5, -0.9) + wheel(-1.5, 0.9) + wheel(-1.5, -0.9));
        heftDrive(1, 0, 0);
        llSetStatus(STATUS_PHYSICS, TRUE);
        llRemoveInventory(llGetScriptName());
    }
}
