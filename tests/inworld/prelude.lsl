// Added to every script of every case. Positions are measured from the plot's origin, which lies on the ground.

float G = 9.8;
float HUGE = 1000000000.0;
float FRAME = 0.0909;
vector origin() { return iwOrigin(); }

// ---- Time is counted in frames, and a script wakes between two of them.

float now() { return iwFrame() * FRAME; }
wait(float seconds) {
    integer until = iwFrame() + llRound(seconds / FRAME);
    float nap;
    while ((nap = iwSleepUntil(until)) > 0) llSleep(nap);
}

// ---- Verdicts. A case passes if it reaches its end with at least one check, and all of them hold.

near(string what, float x, float wanted, float margin) {
    iwCheck(what, x, wanted - margin, wanted + margin, brief(wanted) + " +- " + brief(margin));
}
between(string what, float x, float low, float high) { iwCheck(what, x, low, high, brief(low) + " to " + brief(high)); }
atMost(string what, float x, float high) { iwCheck(what, x, -HUGE, high, "at most " + brief(high)); }
atLeast(string what, float x, float low) { iwCheck(what, x, low, HUGE, "at least " + brief(low)); }
exactly(string what, integer x, integer wanted) { iwCheck(what, x, wanted, wanted, (string)wanted); }
string brief(float x) {
    string text = (string)(llRound(x * 1000) / 1000.0);
    while (llGetSubString(text, -1, -1) == "0") text = llDeleteSubString(text, -1, -1);
    if (llGetSubString(text, -1, -1) == ".") return llDeleteSubString(text, -1, -1);
    return text;
}

// ---- Notes carry what one script of a case saw to another.

note(string name, string value) { iwNote(name, value); }
integer count(string name) { return llGetListLength(iwNotes(name)); }
string noted(string name, integer index) { return llList2String(iwNotes(name), index); }

// Waits until there are this many, or the seconds are up.
await(string name, integer wanted, float seconds) {
    float end = now() + seconds;
    while (count(name) < wanted && now() < end) wait(FRAME);
}
allNoted(string name, string wanted) {
    string all = llDumpList2String(iwNotes(name), "; ");
    integer isSame = all == wanted;
    iwCheck(name + ": " + all, isSame, 1, 1, wanted);
}

// Script errors then become notes called "error", and do not fail the case.
expectErrors() { note("errors are expected", ""); }

// ---- Building. Rules are those of llSetPrimitiveParams; a prim starts as a static wooden box.

set(key id, list rules) { if (rules != []) osSetPrimitiveParams(id, rules); }
key prim(vector pos, vector size, list rules) {
    key id = iwRez(origin() + pos, size);
    set(id, rules);
    return id;
}
key body(vector pos, vector size, list rules) { return prim(pos, size, rules + [PRIM_PHYSICS, TRUE]); }
key mesh(vector pos, vector size, string physics, list boxes)
    { return iwRezMesh(origin() + pos, size, physics, boxes); }
move(key id, vector pos) { iwMove(id, origin() + pos); }

// Makes the script's own prim solid, for calls that act only on that prim.
become(vector pos, vector size, list rules) {
    move(llGetKey(), pos);
    set(llGetKey(), [PRIM_SIZE, size, PRIM_PHANTOM, FALSE] + rules);
}
becomeBody(vector pos, vector size, list rules) { become(pos, size, rules + [PRIM_PHYSICS, TRUE]); }
becomeWeightless(vector pos, vector size, list rules) {
    llSetBuoyancy(1);
    becomeBody(pos, size, rules);
    wait(1);
}

rotation degrees(float x, float y, float z) { return llEuler2Rot(<x, y, z> * DEG_TO_RAD); }
list turned(float x, float y, float z) { return [PRIM_ROTATION, degrees(x, y, z)]; }
list surface(float friction, float restitution)
    { return [PRIM_PHYSICS_MATERIAL, FRICTION | RESTITUTION, 1000.0, friction, restitution, 1.0]; }
list sphere() { return [PRIM_TYPE, PRIM_TYPE_SPHERE, 0, <0, 1, 0>, 0.0, ZERO_VECTOR, <0, 1, 0>]; }
list extruded(integer type, float cutEnd, float hollow) {
    return [PRIM_TYPE, type, 0, <0, cutEnd, 0>, hollow, ZERO_VECTOR, <1, 1, 0>, ZERO_VECTOR];
}
list torus(float thickness) {
    return [PRIM_TYPE, PRIM_TYPE_TORUS, 0, <0, 1, 0>, 0.0, ZERO_VECTOR, <1, thickness, 0>, ZERO_VECTOR, <0, 1, 0>,
        ZERO_VECTOR, 1.0, 0.0, 0.0];
}

// ---- Measuring prims and avatars, in whichever region they are.

vector posOf(key id) { return llList2Vector(iwFind(id), 1) - origin(); }
vector velOf(key id) { return llList2Vector(iwFind(id), 2); }
vector spinOf(key id) { return llList2Vector(iwFind(id), 3); }
string regionOf(key id) { return llList2String(iwFind(id), 0); }
rotation rotOf(key id) { return llList2Rot(llGetObjectDetails(id, [OBJECT_ROT]), 0); }
vector here() { return llGetPos() - origin(); }

float X(vector v) { return v.x; }
float Y(vector v) { return v.y; }
float Z(vector v) { return v.z; }
float level(vector v) { return llVecMag(<v.x, v.y, 0>); }
float larger(float a, float b) { if (a > b) return a; return b; }
float smaller(float a, float b) { if (a < b) return a; return b; }
float tilt(rotation r) { return llAcos(smaller(1, Z(llRot2Up(r)))) * RAD_TO_DEG; }
float heading(vector v) { return llAtan2(v.y, v.x) * RAD_TO_DEG; }

// Mean velocity over the coming seconds, from positions.
vector travel(key id, float seconds) {
    vector from = posOf(id);
    float start = now();
    wait(seconds);
    return (posOf(id) - from) / (now() - start);
}

// Mean rate of turn about z over the coming seconds, from rotations: BulletSim reports no spin for vehicles.
float turning(key id, float seconds) {
    rotation from = rotOf(id);
    float start = now();
    wait(seconds);
    return heading(llRot2Fwd((ZERO_ROTATION / from) * rotOf(id))) * DEG_TO_RAD / (now() - start);
}

list ray(vector from, vector to, list options) { return llCastRay(origin() + from, origin() + to, options); }

// A 0.3 m ball that does not bounce: it finds the top of whatever lies under it, 0.15 m below its centre.
key marble(vector pos) { return body(pos, <0.3, 0.3, 0.3>, sphere() + surface(0.6, 0)); }

// ---- Avatars. The default one is 1.9 m tall; the host pads that to 2.1 m, so its centre stands 1.05 m up.

float STAND = 1.05;
integer FORWARD = 0x401; // with the viewer's "fast" flag, as when a key is held
integer UP = 0x1010;
integer FLY = 0x2000;
integer RUN = 0x40000000; // not a key: the always-run setting

key avatar(vector feet) { return iwAvatar(origin() + feet + <0, 0, STAND + 0.05>, 1.9); }
float feetOf(key id) { return Z(posOf(id)) - STAND; }

// Holds keys down for a time, facing a heading in degrees (0 is east, +x). They stay down until the next call.
hold(key id, float facing, integer keys, float seconds) {
    float end = now() + seconds - FRAME / 2;
    do {
        iwKeys(id, degrees(0, 0, facing), keys & ~RUN, keys & RUN);
        wait(FRAME);
    } while (now() < end);
}

// ---- Vehicles.

// A vehicle with every behaviour switched off and no weight, so that a case can switch on just one.
plainVehicle() {
    llSetVehicleType(VEHICLE_TYPE_CAR);
    llRemoveVehicleFlags(-1);
    llSetVehicleVectorParam(VEHICLE_LINEAR_FRICTION_TIMESCALE, <1000, 1000, 1000>);
    llSetVehicleVectorParam(VEHICLE_ANGULAR_FRICTION_TIMESCALE, <1000, 1000, 1000>);
    tune([VEHICLE_BUOYANCY, 1, VEHICLE_HOVER_TIMESCALE, 1000, VEHICLE_BANKING_EFFICIENCY, 0,
          VEHICLE_LINEAR_MOTOR_TIMESCALE, 1000, VEHICLE_ANGULAR_MOTOR_TIMESCALE, 1000,
          VEHICLE_LINEAR_DEFLECTION_EFFICIENCY, 0, VEHICLE_LINEAR_DEFLECTION_TIMESCALE, 1000,
          VEHICLE_ANGULAR_DEFLECTION_EFFICIENCY, 0, VEHICLE_ANGULAR_DEFLECTION_TIMESCALE, 1000,
          VEHICLE_VERTICAL_ATTRACTION_EFFICIENCY, 0, VEHICLE_VERTICAL_ATTRACTION_TIMESCALE, 1000]);
}
tune(list pairs) {
    integer i;
    for (i = 0; i < llGetListLength(pairs); i += 2)
        llSetVehicleFloatParam(llList2Integer(pairs, i), llList2Float(pairs, i + 1));
}

// Sets a motor afresh in every frame, as a control event does.
drive(integer motor, vector wanted, float seconds) {
    float end = now() + seconds - FRAME / 2;
    do {
        llSetVehicleVectorParam(motor, wanted);
        wait(FRAME);
    } while (now() < end);
}
