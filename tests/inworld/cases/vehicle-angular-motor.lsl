// An angular motor that is kept set brings the spin to its value as 1 - e^(-t/T). With 2 rad/s and T = 1 the vehicle
// turns 0.74 rad in the first second and 1.98 in the fifth. The lower bounds allow for ubODE's air drag.
float angleInOneSecond() {
    rotation from = llGetRot();
    drive(VEHICLE_ANGULAR_MOTOR_DIRECTION, <0, 0, 2>, 1);
    return heading(llRot2Fwd(llGetRot() / from)) * DEG_TO_RAD;
}

run() {
    plainVehicle();
    tune([VEHICLE_ANGULAR_MOTOR_TIMESCALE, 1, VEHICLE_ANGULAR_MOTOR_DECAY_TIMESCALE, 100]);
    becomeBody(<0, 0, 8>, <3, 2, 1>, []);
    wait(1);
    between("turn in the first second (rad)", angleInOneSecond(), 0.62, 0.85);
    drive(VEHICLE_ANGULAR_MOTOR_DIRECTION, <0, 0, 2>, 3);
    between("turn in the fifth (rad)", angleInOneSecond(), 1.7, 2.06);
    atMost("tilt (degrees)", tilt(llGetRot()), 1);
}
