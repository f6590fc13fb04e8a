// Flight is about 16 m/s upward. Level, it is 16 in Second Life and 12.6 on ubODE. With no key down a flier hangs
// still.
run() {
    key npc = avatar(<-30, 0, 0>);
    wait(2);
    hold(npc, 0, FLY | UP, 2);
    near("climb (m/s)", Z(travel(npc, 2)), 16.4, 0.8);
    hold(npc, 0, FLY | FORWARD, 2);
    between("level speed (m/s)", X(travel(npc, 2)), 11.9, 16.8);
    hold(npc, 0, FLY, 4);
    atMost("drift while hovering (m/s)", llVecMag(travel(npc, 2)), 0.02);
}
