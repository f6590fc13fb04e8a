// Drives east at 8 m/s, and backs out again once it is well into the next region.
float speed = 8;

default {
    state_entry() {
        llSetVehicleType(VEHICLE_TYPE_CAR);
        llSetVehicleFloatParam(VEHICLE_LINEAR_MOTOR_TIMESCALE, 0.5);
        llSetStatus(STATUS_PHYSICS, TRUE);
        llSetTimerEvent(0.5);
    }

    timer() {
        vector place = llGetPos();
        if (llGetRegionName() == "East" && place.x > 28) speed = -8;
        llSetVehicleVectorParam(VEHICLE_LINEAR_MOTOR_DIRECTION, <speed, 0, 0>);
    }
}
