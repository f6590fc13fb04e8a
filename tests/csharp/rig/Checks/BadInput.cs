namespace Heft.Tests.Rig;

/// <summary>
/// NaN, infinite, zero and absurd values through the actor API, each on a fresh victim. A call may throw, which costs
/// only its script. A frame may not, and bystanders must notice nothing.
/// </summary>
sealed class BadInput(BadInput.Topic topic) : Check($"bad-input-{topic}".ToLower())
{
    public enum Topic { Pose, Motion, Size, Material, Vehicle, Avatar, Ray }

    Region region = null!;
    readonly Vector3 floor = new(220, 220, 30);
    Prim? rezzed;
    int thrown;

    protected override void Measure()
    {
        region = new Region(Ground.Flat());
        var bystanders = new Bystanders(region);
        region.AddFloor(floor, 20);
        Start(region);
        bystanders.Settle();

        float[] values = Pick<float[]>([0, -1, 1e-30f, 1e9f, 1e30f, float.MaxValue, float.PositiveInfinity,
            float.NegativeInfinity, float.NaN], [0.5f, 1]);
        int spoilt = 0, tries = 0;
        float moved = 0;
        foreach (float value in values)
            foreach (var (what, abuse) in Abuses(value))
            {
                ChildProcess.Announce($"{what} = {value}");
                Prim? prim = topic == Topic.Avatar ? null : region.AddPhysical(Shape.Box, Cube(1), floor + Up(0.5f));
                Avatar? avatar = prim == null ? region.AddAvatar(floor) : null;
                PhysicsActor victim = prim?.Actor ?? avatar!.Actor;
                region.Step();
                Try(() => abuse(victim));
                region.Step(3);

                tries++;
                victim = rezzed?.Actor ?? victim;
                if (!Finite(victim.Position) || !Finite(victim.Velocity)) spoilt++;
                moved = Max(moved, bystanders.MovedMm);
                prim?.Delete();
                rezzed?.Delete();
                rezzed = null;
                avatar?.Leave();
                if (avatar != null) region.Avatars.Remove(avatar);
            }
        AtMost("bystanders moved", moved, 5, "mm");
        AtMost("landing error", bystanders.LandingErrorMm(), 50, "mm");
        Note("victims left not finite", 100.0 * spoilt / tries, "%");
        Note("calls threw", thrown);
    }

    void Try(Action call)
    {
        try { call(); }
        catch (Exception) { thrown++; }
    }

    // Only X and Z are bad, so that no victim is sent to where the bystanders are.
    IEnumerable<(string, Action<PhysicsActor>)> Abuses(float f)
    {
        Vector3 v = new(f, 0, f), place = new(f, floor.Y, f);
        var q = new Quaternion(f, f, f, f);
        return topic switch
        {
            Topic.Pose =>
            [
                ("Position", a => a.Position = place), ("Orientation", a => a.Orientation = q),
                ("position at rez", _ => Rez(Shape.Box, Cube(1), place, Quaternion.Identity)),
                ("rotation at rez", _ => Rez(Shape.Box, Cube(1), floor + Up(1), q)),
            ],
            Topic.Motion =>
            [
                ("Velocity", a => a.Velocity = v), ("RotationalVelocity", a => a.RotationalVelocity = v),
                ("Force", a => a.Force = v), ("Torque", a => a.Torque = v),
                ("AddForce", a => a.AddForce(v, false)), ("AddAngularForce", a => a.AddAngularForce(v, false)),
                ("PIDTarget", a => { a.PIDTarget = place; a.PIDTau = f; a.PIDActive = true; }),
                ("PIDHoverHeight", a =>
                    (a.PIDHoverHeight, a.PIDHoverType, a.PIDHoverTau, a.PIDHoverActive) =
                        (f, PIDHoverType.Ground, f, true)),
            ],
            Topic.Size =>
            [
                ("Size", a => a.Size = new Vector3(f, 1, f)),
                .. new[] { Shape.Box, Shape.Sphere, Shape.Torus }.Select(shape => ($"{shape} size at rez",
                    (Action<PhysicsActor>)(_ => Rez(shape, new Vector3(f, 1, f), floor + Up(1), Quaternion.Identity)))),
            ],
            Topic.Material =>
            [
                ("Density", a => a.Density = f), ("Friction", a => a.Friction = f),
                    ("Restitution", a => a.Restitution = f),
                ("GravModifier", a => a.GravModifier = f), ("Buoyancy", a => a.Buoyancy = f),
            ],
            Topic.Vehicle => Enum.GetValues<Vehicle>().Where(key => key > Vehicle.TYPE_BALLOON)
                .Select(key => ($"vehicle {key}", (Action<PhysicsActor>)(a =>
            {
                a.VehicleType = (int)Vehicle.TYPE_CAR;
                a.VehicleVectorParam((int)Vehicle.LINEAR_MOTOR_DIRECTION, Vector3.UnitX);
                a.VehicleFloatParam((int)key, f);
                a.VehicleVectorParam((int)key, v);
                a.VehicleRotationParam((int)key, q);
            }))),
            Topic.Avatar =>
            [
                ("Position", a => a.Position = place), ("Orientation", a => a.Orientation = q),
                ("TargetVelocity", a => a.TargetVelocity = v), ("SetMomentum", a => a.SetMomentum(v)),
                ("AddForce", a => a.AddForce(v, true)), ("AvatarJump", a => a.AvatarJump(f)),
                ("setAvatarSize", a => a.setAvatarSize(new Vector3(f, 0.6f, f), f)), ("Buoyancy", a => a.Buoyancy = f),
            ],
            _ =>
            [
                ("ray origin", _ => Cast(place, Vector3.UnitX, 10)), ("ray direction", _ => Cast(floor + Up(3), v, 10)),
                ("ray length", _ => Cast(floor + Up(3), -Vector3.UnitZ, f)),
            ],
        };
    }

    void Cast(Vector3 from, Vector3 direction, float length) =>
        region.Physics.RaycastWorld(from, direction, length, (_, _, _, _, _) => { });

    void Rez(Shape shape, Vector3 size, Vector3 at, Quaternion rotation) =>
        rezzed = region.AddPhysical(shape, size, at, rotation);
}
