using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;
using OpenSim.Region.PhysicsModule.Heft;
using static Heft.Tests.Region;

namespace Heft.Tests;

/// <summary>Figures that are not derived were measured on ubODE or BulletSim in a real server.</summary>
static class Avatars
{
    const uint AvatarId = 7;
    const float Height = 2.1f;
    static readonly Vector3 Walk = new(4.096f, 0, 0);

    static AvatarActor Add(Region region, float x = 0, float feet = 0, float height = Height, bool flying = false) =>
        (AvatarActor)region.Physics.AddAvatar(
            AvatarId, "Someone", At(x, 0, feet + height / 2), new(0.45f, 0.6f, height), 0, flying);

    static float Feet(PhysicsActor avatar) => avatar.Position.Z - avatar.Size.Z / 2 - Ground;

    public static void StepsFollowTheContentUnlessTheyAreSet()
    {
        foreach (var (settings, highest) in new[]
        {
            ("", 0.5f), ("StepHeight = 1", 1),
            ("Content = BulletSim", 1), ("StepHeight = 0.3\nContent = BulletSim", 0.3f),
        })
            foreach (var (ledge, height) in new[] { (highest, 1.2f), (highest, Height), (highest + 0.1f, Height) })
            {
                using var region = new Region(settings: settings);
                region.Add(At(12, 0, ledge / 2), new(20, 4, ledge));
                AvatarActor avatar = Add(region, height: height);
                avatar.TargetVelocity = Walk;
                region.Run(2);
                Expect.Near(Feet(avatar), ledge > highest ? 0 : ledge, 0.01);
            }
    }

    public static void SlopesFollowTheContentUnlessTheyAreSet()
    {
        foreach (var (settings, degrees, isLand, rate) in new[]
        {
            ("", 45, true, 2.23), ("", 75, false, 2.85), ("", 80, false, 0), ("", 80, true, 1.67), ("", 85, true, 0),
            ("SlopeLimit = 60", 70, true, 0), ("SlopeLimit = 60", 70, false, 0), ("Content = BulletSim", 75, false, 0),
            ("Content = BulletSim", 80, true, 0), ("SlopeLimit = 78\nContent = BulletSim", 75, false, 2.85),
        })
        {
            float angle = degrees * Utils.DEG_TO_RAD;
            float grade = isLand ? MathF.Tan(angle) : 0;
            using var region = new Region(x => Ground + Math.Max(x - 129, 0) * grade, settings);
            var lean = Quaternion.CreateFromAxisAngle(Vector3.UnitY, -angle);
            if (!isLand) region.Add(At(1, 0, 0) + new Vector3(9, 0, 0) * lean, new(20, 4, 0.05f)).Orientation = lean;
            AvatarActor avatar = Add(region);
            avatar.TargetVelocity = Walk;
            region.Run(1);
            float before = Feet(avatar);
            region.Run(2);
            Expect.Near((Feet(avatar) - before) / 2, rate, 0.1 * rate + 0.001);
        }
    }

    public static void APushCarriesAFlierAsFarAsOnUbOde()
    {
        foreach (var (way, metres) in new[] { (Vector3.UnitX, 9.4), (Vector3.UnitZ, 18.7) })
        {
            using var region = new Region();
            AvatarActor avatar = Add(region, feet: 10, flying: true);
            region.Run(1);
            Vector3 start = avatar.Position;
            avatar.AddForce(way * 150, pushforce: true);
            region.Run(12);
            Expect.Near(Vector3.Dot(avatar.Position - start, way), metres, 0.3);
        }
    }

    public static void TheForcesOfAttachmentsAddUpAndEndWithThem()
    {
        using var region = new Region();
        AvatarActor avatar = Add(region);
        SceneObjectGroup Pack(Vector3 force)
        {
            var pack = new SceneObjectGroup(UUID.Random(), Vector3.Zero, Models.Box());
            pack.RootPart.Force = force;
            return pack;
        }
        Vector3 weight = new(0, 0, 9.8f * avatar.Mass);
        avatar.Wear([Pack(weight * 0.75f), Pack(weight * 0.75f), Pack(new(float.NaN))]);
        region.Run(1);
        Expect.Near(Feet(avatar), 9.8 / 4, 0.15);
        avatar.Wear(null);
        region.Run(3);
        Expect.Near(Feet(avatar), 0, 0.001);
        avatar.Flying = true;
        avatar.Wear([Pack(new(10_000, 0, 0))]);
        region.Run(1);
        Expect.Near(avatar.Velocity.X, 50, 0.01);
    }

    public static void APrimDetectsTheVelocityOfALandingAndViewersDoNot()
    {
        foreach (var (drop, detected) in new[] { (1, -4.17), (5, -9.65), (20, -18.98) })
        {
            using var region = new Region();
            PhysicsActor mat = region.Add(At(0, 0, 0.25f), new(4, 4, 0.5f));
            AvatarActor avatar = Add(region, feet: 0.5f + drop);
            var seen = new List<float>();
            mat.OnCollisionUpdate += _ => seen.Add(avatar.Velocity.Z);
            mat.SubscribeEvents(50);
            region.Run(3, () => Expect.That(seen.Count == 0 || avatar.Velocity.IsZero()));
            // A frame's fall adds 0.9 m/s.
            Expect.Near(seen[0], detected, 0.9);
            Expect.That(seen.Skip(1).All(speed => speed == 0));
        }
    }

    /// <summary>Where a click from the west seats an avatar, from the prim's centre.</summary>
    static (Posture Posture, Vector3 Place) Sit(PrimitiveBaseShape shape, Vector3 size, Vector3 click, Quaternion turn)
    {
        using var region = new Region();
        PhysicsActor prim = region.Add(At(0, 0, 3), size, shape: shape);
        prim.Orientation = turn;
        region.Run(Frame);
        (Posture, Vector3) seat = default;
        Vector3 camera = prim.Position + new Vector3(-4, 0, click.Z > 0 ? click.Z + 1.5f : click.Z);
        region.Physics.SitAvatar(prim, camera, camera, click, new(0.35f, 0, 0.65f),
            (status, _, offset, _) => seat = ((Posture)status, offset * turn));
        return seat;
    }

    public static void ABallIsSatOnWhereverItIsClicked()
    {
        foreach (float radius in new[] { 0.1f, 0.25f, 0.5f, 1.5f })
            foreach (Vector3 way in new Vector3[] { new(-0.8f, 0, 0.6f), new(-1, 0, 0), new(-0.8f, 0, -0.6f) })
            {
                var (posture, place) = Sit(Models.Ball(), new(2 * radius), way * radius, Quaternion.Identity);
                Vector3 seat = place - new Vector3(-0.35f, 0, 0.65f);
                Expect.Equal(posture, Posture.OnEdge);
                Expect.Near(seat.Length(), radius, 0.001);
                Expect.That(seat.Z > MathF.Min(radius, 0.4f) - 0.001f);
            }
    }

    public static void ThinRailsAreSatOnFromAboveAndFromTheSide()
    {
        PrimitiveBaseShape box = Models.Box(), pipe = PrimitiveBaseShape.CreateBox();
        pipe.ProfileShape = ProfileShape.Circle;
        Quaternion upright = Quaternion.Identity, lying = Quaternion.CreateFromAxisAngle(Vector3.UnitX, MathF.PI / 2);
        Quaternion leaning = Quaternion.CreateFromAxisAngle(Vector3.UnitY, -15 * Utils.DEG_TO_RAD);
        (PrimitiveBaseShape, Vector3, Vector3, Quaternion, Vector3)[] rails =
        [
            (box, new(0.01f, 3, 0.5f), new(-0.005f, 0, 0.1f), upright, new(-0.17f, 0, 0.9f)),
            (box, new(0.02f, 3, 0.5f), new(0, 0, 0.25f), upright, new(-0.185f, 0, 0.89f)),
            (box, new(0.05f, 3, 1), new(-0.025f, 0, 0), leaning, new(-0.319f, 0, 1.129f)),
            (pipe, new(0.03f, 0.03f, 3), new(-0.015f, 0, 0), lying, new(-0.178f, 0, 0.665f)),
            (pipe, new(0.03f, 0.03f, 3), new(0, 0, 0.015f), lying, new(-0.188f, 0, 0.657f)),
            (pipe, new(0.1f, 0.1f, 3), new(0, 0, 0.05f), lying, new(-0.222f, 0, 0.667f)),
        ];
        foreach (var (shape, size, click, turn, expected) in rails)
        {
            var (posture, place) = Sit(shape, size, click, turn);
            Expect.Equal(posture, Posture.OnEdge);
            Expect.Near(Vector3.Distance(place, expected), 0, 0.03);
        }
    }
}
