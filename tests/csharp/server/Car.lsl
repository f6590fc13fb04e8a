// Drives east at 8 m/s.
default {
    state_entry() {
        llSetVehicleType(VEHICLE_TYPE_CAR);
        llSetVehicleFloatParam(VEHICLE_LINEAR_MOTOR_TIMESCALE, 0.5);
        llSetStatus(STATUS_PHYSICS, TRUE);
        llSetTimerEvent(0.5);
    }

    timer() {
        llSetVehicleVectorParam(VEHICLE_LINEAR_MOTOR_DIRECTION, <8, 0, 0>);
    }
}
