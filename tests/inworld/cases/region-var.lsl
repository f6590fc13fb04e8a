// Beyond 256 m in a 512 m region, on land that rises 2% eastward and 4% northward, a box, a ray and a walker all meet
// the ground where the host says it is.
// site: wide
float ground(vector pos) { return 0.02 * pos.x + 0.04 * pos.y; }

run() {
    key box = body(<10, 10, 3>, <1, 1, 1>, []);
    key npc = avatar(<0, -5, 1>);
    wait(3);
    hold(npc, 0, FORWARD, 3);
    near("box above the ground (m)", Z(posOf(box)) - ground(posOf(box)), 0.5, 0.06);
    near("ray's hit above it (m)",
        Z(llList2Vector(ray(<-20, 15, 10>, <-20, 15, -10>, []), 1) - origin()) - ground(<-20, 15, 0>), 0, 0.02);
    atLeast("walked (m)", X(posOf(npc)), 8);
    near("feet above it (m)", feetOf(npc) - ground(posOf(npc)), 0, 0.2);
}
