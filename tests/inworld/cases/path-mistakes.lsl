// A mistake is named, and changes nothing. A script's own function or variable of a pathfinding name stays its own.
run() {
    expectErrors();
    become(<0, 0, 0.5>, <0.5, 0.5, 1>, []);
    llNavigateTo(origin(), []);
    llCreateCharacter([CHARACTER_RADIUS, 9.0]);
    exactly("physical after a mistake", llGetStatus(STATUS_PHYSICS), FALSE);
    llCreateCharacter([CHARACTER_DESIRED_SPEED, 2.0]);
    llNavigateTo(origin() + <40, 0, 0>, []);
    llUpdateCharacter([CHARACTER_DESIRED_SPEED, 9.0, 99, 1]);
    llWanderWithin(origin(), <5, 5, 0>, []);
    llPatrolPoints([origin(), 3], []);
    llPursue(llGetKey(), [PURSUIT_OFFSET]);
    llExecCharacterCmd(CHARACTER_CMD_STOP, [1]);
    heftSetNavigation(OPT_MATERIAL_VOLUME, [0.5]);
    wait(2);
    near("speed (m/s)", X(travel(llGetKey(), 1)), 2, 0.05);
    allNoted("error", llDumpList2String([
        "llNavigateTo: the object is no character: call llCreateCharacter first",
        "llCreateCharacter: value 2 should be CHARACTER_RADIUS from 0.125 to 5",
        "llUpdateCharacter: value 3 should be a known CharacterOption",
        "llWanderWithin: the distance should be at least 1 along each axis",
        "llPatrolPoints: value 2 should be a vector",
        "llPursue: value 2 should be a vector",
        "llExecCharacterCmd: value 1 is one too many",
        "heftSetNavigation: value 1 should be a cost from 1 to 1000, or -1"], "; "));
    iwScript(prim(<0, 9, 1>, <1, 1, 1>, []), "own");
    await("own", 1, 5);
    allNoted("own", "77");
}

//== own
integer VERTICAL = 77;
llEvade(key whom, list options) { note("own", (string)VERTICAL); }
default { state_entry() { llEvade(NULL_KEY, []); } }
