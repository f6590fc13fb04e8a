// The example car rides at the sag of its springs, g / (2 pi f)^2. Its torque gives 2 / 0.35 / 1.04 m/s^2, less air drag,
// and it brakes at the tyres' limit. A list with a mistake is named, and changes nothing.
run() {
    key car = prim(<0, 0, 1>, <4, 1.8, 0.4>, []);
    iwScript(car, "SprungCar");
    wait(4);
    near("ride height (m)", Z(posOf(car)), 0.55 - G / llPow(TWO_PI * 1.5, 2), 0.01);
    iwScript(car, "driver");
    while (count("go") == 0) wait(FRAME);
    wait(0.5);
    float speed = X(velOf(car));
    wait(1);
    near("speed gained in 1 s (m/s)", X(velOf(car)) - speed, 5.2, 0.3);
    wait(6);
    atMost("speed once it has braked (m/s)", level(velOf(car)), 0.01);
    near("ride height after the mistake (m)", Z(posOf(car)), 0.44, 0.01);
    exactly("the mistake was named", noted("error", 0) == "heftSetWheels: value 2 should be a radius from 0.01 to 32", TRUE);
}

//== driver
default {
    state_entry() {
        llListen(DEBUG_CHANNEL, "", "", "");
        key other = prim(<0, 5, 1>, <1, 1, 1>, []);
        iwScript(other, "mistaken");
        heftSetWheels(1, 1, [ZERO_VECTOR]);
        heftDrive(1, 0, 0);
        note("go", "");
        wait(2.5);
        heftDrive(0, 1, 0);
    }
    listen(integer channel, string name, key id, string text) {
        if (llSubStringIndex(text, "heftSetWheels") == 0) note("error", text);
    }
}

//== mistaken
default { state_entry() { heftSetWheels(1, 1, [ZERO_VECTOR, -1.0]); } }
