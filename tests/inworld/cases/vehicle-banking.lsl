// Under way and rolled 25 degrees to the right, a vehicle turns right if its banking efficiency is positive, and left
// if negative. The attractor, which banking needs, is too slow to undo the roll. The gain is not published, so only the
// direction and a clear effect are judged.
float turnIn3s(float efficiency) {
    tune([VEHICLE_BANKING_EFFICIENCY, efficiency]);
    float total = 0;
    integer i;
    for (i = 0; i < 55; i++) {
        vector nose = llRot2Fwd(llGetRot());
        drive(VEHICLE_LINEAR_MOTOR_DIRECTION, <1.5, 0, 0>, FRAME);
        if (i >= 22) total += heading(llRot2Fwd(llGetRot()) / degrees(0, 0, heading(nose)));
    }
    return total;
}

run() {
    plainVehicle();
    tune([VEHICLE_BANKING_MIX, 0, VEHICLE_BANKING_TIMESCALE, 0.5, VEHICLE_LINEAR_MOTOR_TIMESCALE, 0.5,
          VEHICLE_VERTICAL_ATTRACTION_EFFICIENCY, 1, VEHICLE_VERTICAL_ATTRACTION_TIMESCALE, 60]);
    llSetVehicleVectorParam(VEHICLE_LINEAR_FRICTION_TIMESCALE, <10, 1, 1>);
    becomeBody(<0, 0, 20>, <3, 2, 1>, turned(25, 0, 0));
    wait(1);
    near("turn in 3 s with no banking (degrees)", turnIn3s(0), 0, 0.5);
    atMost("with efficiency 1 (degrees)", turnIn3s(1), -5);
    atLeast("with efficiency -1 (degrees)", turnIn3s(-1), 5);
}
