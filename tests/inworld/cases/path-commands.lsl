// A character takes a new speed on its way, stops at once or over v^2 / 2a, and jumps as high as it is told,
// less a tenth for drag.
run() {
    become(<-30, 0, 0.5>, <0.5, 0.5, 1>, []);
    llCreateCharacter([CHARACTER_DESIRED_SPEED, 2.0, CHARACTER_MAX_DECEL, 4.0]);
    llNavigateTo(origin() + <60, 0, 0>, []);
    wait(2);
    near("speed (m/s)", X(travel(llGetKey(), 1)), 2, 0.05);
    llUpdateCharacter([CHARACTER_DESIRED_SPEED, 8.0]);
    wait(1);
    near("new speed (m/s)", X(travel(llGetKey(), 1)), 8, 0.1);
    float x = X(here());
    llExecCharacterCmd(CHARACTER_CMD_SMOOTH_STOP, []);
    wait(3);
    near("smooth stop (m)", X(here()) - x, 8, 0.9);
    llNavigateTo(origin() + <60, 0, 0>, []);
    wait(1.5);
    x = X(here());
    llExecCharacterCmd(CHARACTER_CMD_STOP, []);
    wait(1);
    atMost("sudden stop (m)", X(here()) - x, 1.2);
    llExecCharacterCmd(CHARACTER_CMD_JUMP, [1.5]);
    float highest;
    float end = now() + 1.5;
    for (; now() < end; wait(FRAME)) highest = larger(highest, Z(here()) - 0.5);
    near("jump (m)", highest, 1.4, 0.1);
}
