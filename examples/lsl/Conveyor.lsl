// Makes a prim carry what stands on it along its X axis. A touch turns it round.
float speed = 2;

default {
    state_entry() { heftSetConveyor(<speed, 0, 0>); }
    touch_start(integer count) {
        speed = -speed;
        heftSetConveyor(<speed, 0, 0>);
    }
}
