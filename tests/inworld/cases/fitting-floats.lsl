// The example raft, of density 300, floats with 30% under water. A plain prim sinks. The sea is 15 m deep.
// site: sea
run() {
    key raft = prim(<0, 0, 16>, <4, 3, 1>, turned(20, 0, 0));
    key stone = body(<8, 0, 16>, <1, 1, 1>, []);
    iwScript(raft, "Raft");
    wait(14);
    near("draught (m)", 15.5 - Z(posOf(raft)), 0.3, 0.02);
    atMost("tilt (degrees)", tilt(rotOf(raft)), 1);
    near("the plain prim's height (m)", Z(posOf(stone)), 0.5, 0.05);
}
