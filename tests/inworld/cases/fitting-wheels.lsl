// The example car rides at the sag of its springs, g / (2 pi f)^2. Its torque gives 2 / 0.35 / 1.04 m/s^2, less air drag,
// and it brakes at the tyres' limit. A list with a mistake is named, and changes nothing.
run() {
    prim(<20, 0, -0.45>, <64, 10, 1>, surface(1, 0));
    key car = prim(<0, 0, 1>, <4, 1.8, 0.4>, []);
    iwScript(car, "SprungCar");
    wait(4);
    near("ride height (m)", Z(posOf(car)), 0.6 - G / llPow(TWO_PI * 1.5, 2), 0.01);
    expectErrors();
    iwScript(car, "driver");
    await("go", 1, 5);
    wait(0.5);
    float speed = X(velOf(car));
    wait(1);
    near("speed gained in 1 s (m/s)", X(velOf(car)) - speed, 5.2, 0.3);
    wait(6);
    atMost("speed once it has braked (m/s)", level(velOf(car)), 0.01);
    near("ride height after the mistake (m)", Z(posOf(car)), 0.49, 0.01);
    allNoted("error", "heftSetWheels: value 2 should be a number");
}

//== driver
default {
    state_entry() {
        heftSetWheels(1, 1, [ZERO_VECTOR]);
        heftDrive(1, 0, 0);
        note("go", "");
        wait(2.5);
        heftDrive(0, 1, 0);
    }
}
