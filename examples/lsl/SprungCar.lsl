// Makes a box of about 4 by 1.8 by 0.4 m a car on sprung wheels. Sit on it, and drive with the arrow keys.
list wheel(float x, float y, float steering) {
    float mass = llGetMass();
    return [<x, y, 0.1>, 0.35, 0.3, steering, 0.5 * mass, 3 * mass]; // radius, travel, steering, drive, brake
}

integer pressed(integer held, integer keys) { return (held & keys) != 0; }

default {
    state_entry() {
        llSitTarget(<0, 0, 0.6>, ZERO_ROTATION);
        heftSetWheels(1.5, 1.0, wheel(1.5, 0.9, 0.5) + wheel(1.5, -0.9, 0.5) + wheel(-1.5, 0.9, 0) + wheel(-1.5, -0.9, 0));
        heftDrive(0, 1, 0);
        llSetStatus(STATUS_PHYSICS, TRUE);
    }
    changed(integer change) {
        if (!(change & CHANGED_LINK)) return;
        if (llAvatarOnSitTarget() == NULL_KEY) heftDrive(0, 1, 0);
        else llRequestPermissions(llAvatarOnSitTarget(), PERMISSION_TAKE_CONTROLS);
    }
    run_time_permissions(integer granted) {
        if (granted) llTakeControls(CONTROL_FWD | CONTROL_BACK | CONTROL_DOWN | CONTROL_ROT_LEFT | CONTROL_ROT_RIGHT, TRUE, FALSE);
    }
    control(key driver, integer held, integer edges) {
        heftDrive(pressed(held, CONTROL_FWD) - pressed(held, CONTROL_BACK), pressed(held, CONTROL_DOWN),
                  pressed(held, CONTROL_ROT_LEFT) - pressed(held, CONTROL_ROT_RIGHT));
    }
}
