using OpenSim.Framework;

namespace OpenSim.Region.PhysicsModule.Heft;

// The members of PhysicsActor that have one value for every avatar, or mean something only for prims.
partial class AvatarActor
{
    public override int PhysicsActorType { get => (int)ActorTypes.Agent; set { } }
    public override bool IsPhysical { get => true; set { } }
    public override Vector3 CenterOfMass => position;

    // Viewers extrapolate from these, and an avatar's changes of pace are too brief for that.
    public override Vector3 Acceleration { get => Vector3.Zero; set { } }
    public override Vector3 RotationalVelocity { get => Vector3.Zero; set { } }

    // An avatar never leaves the region's bounds, so a failed crossing has nothing to undo.
    public override void CrossingFailure() { }

    // The host runs an attachment's llMoveToTarget itself, through TargetVelocity.
    public override Vector3 PIDTarget { set { } }
    public override bool PIDActive { get => false; set { } }
    public override float PIDTau { set { } }

    // An avatar is not turned, edited, linked or driven by physics.
    public override Quaternion APIDTarget { set { } }
    public override bool APIDActive { set { } }
    public override float APIDStrength { set { } }
    public override float APIDDamping { set { } }
    public override Vector3 Force { get => Vector3.Zero; set { } }
    public override Vector3 Torque { get => Vector3.Zero; set { } }
    public override void AddAngularForce(Vector3 force, bool pushforce) { }
    public override void LockAngularMotion(byte axislocks) { }
    public override PrimitiveBaseShape Shape { set { } }
    public override bool Selected { set { } }
    public override void SetVolumeDetect(int param) { }
    public override void link(PhysicsActor obj) { }
    public override void delink() { }
    public override int VehicleType { get => (int)Vehicle.TYPE_NONE; set { } }
    public override void VehicleFloatParam(int param, float value) { }
    public override void VehicleVectorParam(int param, Vector3 value) { }
    public override void VehicleRotationParam(int param, Quaternion rotation) { }
    public override void VehicleFlags(int param, bool remove) { }
}
