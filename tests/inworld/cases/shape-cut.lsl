// A cylinder whose path is cut at 0.75 has lost the quarter between -y and +x, and it is round: its box's corner is
// empty.
run() {
    prim(<0, 0, 1>, <6, 6, 2>, extruded(PRIM_TYPE_CYLINDER, 0.75, 0));
    wait(1.5);
    key onTop = marble(<-1.2, -1.2, 2.5>);
    key inCut = marble(<1.2, -1.2, 2.5>);
    key atCorner = marble(<2.7, 2.7, 2.5>);
    wait(3);
    near("marble on top (m)", Z(posOf(onTop)), 2.15, 0.05);
    near("marble in the cut (m)", Z(posOf(inCut)), 0.15, 0.05);
    near("marble at the corner (m)", Z(posOf(atCorner)), 0.15, 0.05);
}
