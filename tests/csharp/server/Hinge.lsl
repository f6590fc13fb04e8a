// Pins the root in the air, and hangs the second prim on a hinge through the root's Y axis.
default {
    state_entry() {
        physSetLinksetType(PHYS_LINKSET_TYPE_CONSTRAINT);
        physAxisLock([PHYS_AXIS_LOCK_LINEAR, PHYS_AXIS_LOCK_ANGULAR]);
        physChangeLinkType(2, PHYS_LINK_TYPE_HINGE);
        physChangeLinkParams(2, [PHYS_PARAM_FRAMEINA_LOC, ZERO_VECTOR, PHYS_PARAM_FRAMEINA_ROT, llEuler2Rot(<PI_BY_TWO, 0, 0>)]);
        llSetStatus(STATUS_PHYSICS, TRUE);
        llRemoveInventory(llGetScriptName());
    }
}
