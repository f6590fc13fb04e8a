// Picks its tuning by the engine. It never calls osSetPrimFloatOnWater(TRUE).
default {
    state_entry() { llSetObjectDesc(osGetPhysicsEngineType()); }
}
