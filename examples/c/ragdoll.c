// A ragdoll tumbles down a flight of stairs, and its knees never bend the wrong way.
#include "example.h"

static HeftBody limb(double y, double z, float radius, float half_length) {
    HeftBodyDef def = box(HEFT_BODY_DYNAMIC, (HeftPosition){0, y, 3 + z}, (HeftVec3){0, 0, 0});
    def.geometry.kind = HEFT_GEOMETRY_CAPSULE;
    def.geometry.data.capsule = (HeftRoundGeometry){radius, half_length};
    def.linear_velocity.x = 2.5f;
    return add(def);
}

// A shoulder, a hip or a neck; or with a bend, a hinge about Y.
static HeftJoint join(HeftBody a, HeftBody b, double y, double z, float bend) {
    HeftJointDef def;
    OK(heft_joint_def_init(&def, sizeof def));
    HeftPosition in_a = state_of(a).pose.position, in_b = state_of(b).pose.position;
    def.body_a = a, def.frame_a.position = (HeftPosition){0, y - in_a.y, 3 + z - in_a.z};
    def.body_b = b, def.frame_b.position = (HeftPosition){0, y - in_b.y, 3 + z - in_b.z};
    def.type = HEFT_JOINT_CONE_TWIST;
    def.angular.x.max = 1, def.axis.min = -0.5f, def.axis.max = 0.5f;
    if (bend != 0) {
        def.type = HEFT_JOINT_HINGE;
        def.frame_a.rotation = def.frame_b.rotation = (HeftQuat){-sqrtf(0.5f), 0, 0, sqrtf(0.5f)};
        def.axis.min = fminf(bend, 0), def.axis.max = fmaxf(bend, 0);
        def.axis.motor_force = 1; // a motor of no speed is friction
    }
    HeftJoint joint;
    OK(heft_joint_create(world, &def, &joint));
    return joint;
}

int main(int argc, char **argv) {
    begin();
    add(box(HEFT_BODY_STATIC, (HeftPosition){0, 0, -0.5}, (HeftVec3){20, 20, 0.5f}));
    for (int step = 0; step < 10; step++)
        add(box(HEFT_BODY_STATIC, (HeftPosition){0.3 * step - 2, 0, 2.85 - 0.3 * step}, (HeftVec3){2.3f, 2, 0.15f}));

    HeftBody trunk = limb(0, 1.22, 0.15f, 0.15f);
    join(trunk, limb(0, 1.66, 0.1f, 0.02f), 0, 1.53, 0);
    HeftJoint knee = {0};
    for (int side = -1; side <= 1; side += 2) {
        HeftBody thigh = limb(0.1 * side, 0.7, 0.08f, 0.14f), arm = limb(0.23 * side, 1.3, 0.05f, 0.1f);
        join(trunk, thigh, 0.1 * side, 0.92, 0);
        join(trunk, arm, 0.23 * side, 1.45, 0);
        join(arm, limb(0.23 * side, 1.0, 0.045f, 0.1f), 0.23 * side, 1.15, -2.4f);
        knee = join(thigh, limb(0.1 * side, 0.25, 0.06f, 0.17f), 0.1 * side, 0.48, 2.4f);
    }

    for (int frame = 0; frame < 360; frame++) {
        run(STEP);
        HeftJointState bend;
        OK(heft_joint_get_state(world, knee, HEFT_FREEDOM_MAIN, &bend));
        CHECK(bend.position > -0.1f && bend.position < 2.5f);
    }
    printf("The trunk ends at z = %.2f\n", state_of(trunk).pose.position.z);
    CHECK(state_of(trunk).pose.position.z < 3);
    return end(argc, argv);
}
