using OpenMetaverse;
using OpenSim.Framework;
using static Heft.Tests.Region;

namespace Heft.Tests;

static class Geometry
{
    public static void TinyPrimsKeepTheirExactShapes()
    {
        using var region = new Region();
        region.Add(At(0, 0, 1), new(0.04f), shape: Models.Ball());
        Expect.Near(region.Below(0.012f, 0).Pos.Z, Ground + 1.016, 1e-4);
        Expect.Equal(region.Below(0.018f, 0.018f).ConsumerID, 0u);
    }

    public static void AnEditInPlaceIsNoticedAndConvexFillsTheHollow()
    {
        using var region = new Region();
        PrimitiveBaseShape shape = Models.Box();
        PhysicsActor prim = region.Add(At(0, 0, 1), new(2), shape: shape);
        Expect.Equal(region.Below(0, 0).ConsumerID, prim.LocalID);
        shape.ProfileHollow = 25_000;
        prim.Shape = shape;
        Expect.Equal(region.Below(0, 0).ConsumerID, 0u);
        Expect.Near(prim.Mass, 60, 1e-3);
        prim.PhysicsShapeType = (byte)PhysShapeType.convex;
        Expect.Equal(region.Below(0, 0).ConsumerID, prim.LocalID);
    }

    public static void AnUploadedMeshGivesTrianglesHullsOrOneHull()
    {
        foreach (var (asHulls, type, height) in new[] { (false, PhysShapeType.prim, 2f), (true, PhysShapeType.prim, 2),
            (true, PhysShapeType.convex, 3) })
        {
            using var region = new Region();
            UUID asset = UUID.Random();
            region.Add(At(0, 0, 2), new(4), shape: Models.FromAsset(asset), type: type);
            region.Add(At(9, 0, 2), new(3), shape: Models.FromAsset(asset), type: type);
            Expect.Equal(region.Below(1, 0).ConsumerID, 0u);
            region.Deliver(Models.Step(asHulls));
            Expect.Near(region.Below(1, 0).Pos.Z, Ground + height, 0.01);
            Expect.Equal((region.Physics.Forms.Count, region.Requests.Count), (1, 0));
        }
    }

    public static void AMissingOrBrokenAssetIsLoggedOnceWithNameAndPlace()
    {
        foreach (byte[]? data in new[] { null, Models.Step(false)[..^20], [1, 2, 3] })
        {
            using var region = new Region();
            UUID asset = UUID.Random();
            PhysicsActor prim = region.Add(At(0, 0, 2), Vector3.One, physical: true, Models.FromAsset(asset));
            region.Run(Frame);
            region.Deliver(data);
            region.Add(At(9, 0, 2), Vector3.One, shape: Models.FromAsset(asset));
            region.Run(Frame);
            region.Deliver(data);
            region.Run(2);
            Expect.Equal(Logged.Count($"from asset {asset}"), 1);
            Expect.Equal(
                Logged.Count($"\"Thing\" ({prim.LocalID}) at <128.0, 128.0, 22.0> in Test, from asset {asset}"), 1);
            Expect.Near(prim.Position.Z, Ground + 0.5, 0.02);
        }
    }

    public static void AFailedFetchIsTriedAgainLessAndLessOften()
    {
        using var region = new Region();
        PrimitiveBaseShape mesh = Models.FromAsset(UUID.Random());
        PhysicsActor prim = region.Add(At(0, 0, 2), new(4), shape: mesh);
        region.Run(Frame);
        foreach (int pauseSeconds in new[] { 5, 10, 20 })
        {
            region.Deliver(null);
            region.Run(pauseSeconds - 1);
            Expect.Equal(region.Physics.Forms.Pending, 0);
            region.Run(1);
            Expect.Equal(region.Physics.Forms.Pending, 1);
        }
        PhysicsActor late = region.Add(At(9, 0, 2), new(4), shape: mesh);
        region.Run(Frame);
        region.Deliver(Models.Step(asHulls: false));
        Expect.Equal((region.Below(1, 0).ConsumerID, region.Below(9, 0).ConsumerID), (prim.LocalID, late.LocalID));
        region.Run(60);
        Expect.Equal(region.Physics.Forms.Pending, 0);
    }

    /// <summary>
    /// Viewers negate all three axes, so the step hangs from the top, with its long side in the east.
    /// </summary>
    public static void AMirroredMeshIsSolidWhereViewersDrawIt()
    {
        foreach (bool asHulls in new[] { false, true })
        {
            using var region = new Region();
            region.Add(At(0, 0, 3), new(4),
                shape: Models.FromAsset(UUID.Random(), SculptType.Mesh | SculptType.Mirror));
            region.Run(Frame);
            region.Deliver(Models.Step(asHulls));
            float Underside(float x) => region.Physics.RaycastWorld(At(x, 0, 0.5f), Vector3.UnitZ, 9, 1)[0].Pos.Z;
            Expect.Near(region.Below(1, 0).Pos.Z, Ground + 5, 0.01);
            Expect.Near(Underside(-1), Ground + 3, 0.01);
            Expect.Near(Underside(1), Ground + 1, 0.01);
        }
    }

    public static void AnInsideOutMeshIsAShell()
    {
        using var region = new Region();
        region.Add(At(0, 0, 5), new(4), shape: Models.FromAsset(UUID.Random(), SculptType.Mesh | SculptType.Invert));
        region.Run(Frame);
        region.Deliver(Models.Mesh([new(-0.5f), new(0.5f)], Models.Physics.Triangles));
        PhysicsActor cube = region.AddCube(At(0, 0, 5));
        region.Run(3);
        Expect.Near(cube.Position.Z, Ground + 3.5, 0.02);
    }

    public static void BulletSimContentIgnoresTheConvexTypeAndTakesWhatViewersDraw()
    {
        using var region = new Region();
        region.Add(At(0, 0, 2), new(4), shape: Models.FromAsset(UUID.Random()), type: PhysShapeType.convex);
        PhysicsActor pipe = region.Add(At(9, 0, 1), new(2), type: PhysShapeType.convex,
            shape: Models.Classic(ProfileShape.Circle, Extrusion.Straight, shape => shape.ProfileHollow = 25_000));
        foreach (var (content, height, inPipe) in new[] { ("ubODE", 3, pipe.LocalID), ("BulletSim", 2, 0u) })
        {
            Expect.That(region.Physics.SetPhysicsParameter("Content", content, 0));
            region.Run(Frame);
            region.Deliver(Models.VisualStep());
            Expect.Near(region.Below(1, 0).Pos.Z, Ground + height, 0.01);
            Expect.Equal(region.Below(9, 0).ConsumerID, inPipe);
        }
    }

    public static void LoweredLandWakesWhatLiesOnIt()
    {
        using var region = new Region();
        PhysicsActor cube = region.AddCube(At(0, 0, 0.5f));
        region.Run(2);
        region.Physics.SetTerrain([.. Enumerable.Repeat(Ground - 2, 256 * 256)]);
        region.Run(2);
        Expect.Near(cube.Position.Z, Ground - 1.5, 0.02);
        Expect.Near(region.Below(127.9f, 127.9f).Pos.Z, Ground - 2, 1e-4);
    }
}

static class Linksets
{
    public static void ALinksetHasTheMassCentreAndInertiaOfItsParts()
    {
        using var region = new Region();
        PhysicsActor root = region.AddCube(At(0, 0, 5)), child = region.AddCube(At(4, 0, 5));
        child.Density = 3000;
        child.link(root);
        PhysicsInertiaData inertia = root.GetInertiaData();
        Expect.Near(inertia.TotalMass, 40, 1e-3);
        Expect.Near(inertia.CenterOfMass.X, 3, 1e-4);
        Expect.Near(root.CenterOfMass.X, 131, 1e-3);
        Expect.Near(inertia.Inertia.Z, 40 / 6.0 + 10 * 9 + 30 * 1, 0.01);
    }

    public static void ASetInertiaDecidesTheSpin()
    {
        using var region = new Region();
        PhysicsActor cube = region.AddCube(At(0, 0, 50));
        float half = MathF.Sqrt(0.5f);
        cube.SetInertiaData(new() { TotalMass = 5, Inertia = new(2, 4, 3), InertiaRotation = new(half, 0, 0, half) });
        cube.AddAngularForce(new(0, 0, 2), false);
        region.Run(Frame);
        Expect.Near(cube.RotationalVelocity.Z, 0.5, 1e-3);
    }

    public static void AMovedChildTakesItsShapeAlongAndAnUnlinkedOneStaysPut()
    {
        using var region = new Region();
        PhysicsActor root = region.AddCube(At(0, 0, 0.5f)), child = region.AddCube(At(2, 0, 0.5f));
        child.link(root);
        region.Run(1);
        child.Position = At(0, 3, 0.5f);
        Expect.Equal((region.Below(2, 0).ConsumerID, region.Below(0, 3).ConsumerID), (0u, child.LocalID));
        foreach (PhysicsActor part in new[] { root, child })
        {
            part.IsPhysical = false;
            part.delink();
        }
        root.Position = At(9, 9, 9);
        Expect.Equal(region.Below(0, 3).ConsumerID, child.LocalID);
    }

    public static void AChildIsSolidOnceItsLateAssetArrives()
    {
        using var region = new Region();
        PhysicsActor root = region.AddCube(At(0, 0, 0.5f));
        region.Run(1);
        PhysicsActor child =
            region.Add(At(2, 0, 0.5f), Vector3.One, true, Models.FromAsset(UUID.Random()), PhysShapeType.convex);
        child.link(root);
        region.Run(2);
        region.Deliver(Models.Step(asHulls: true));
        region.Run(1);
        Expect.Equal(region.Below(1.8f, 0).ConsumerID, child.LocalID);
    }

    public static void ACupMadePhysicalKeepsItsBallAsItMoves()
    {
        using var region = new Region();
        PhysicsActor floor = region.Add(At(0, 0, 1), new(2, 2, 0.2f), physical: true),
            ball = region.Add(At(0, 0, 1.4f), new(0.4f), true, Models.Ball());
        region.Add(At(0, 0, 2.1f), new(2), true,
            Models.Classic(ProfileShape.Circle, Extrusion.Straight, shape => shape.ProfileHollow = 40_000)).link(floor);
        (floor.PIDTarget, floor.PIDTau, floor.PIDActive) = (At(6, 3, 1), 2, true);
        floor.LockAngularMotion(14);
        region.Physics.ProcessPreSimulation();
        region.Run(6);
        Expect.That(floor.Position.X > 133 && Vector3.Distance(ball.Position, floor.Position) < 0.75f);
    }

    public static void AnAxisLimitHoldsAndAListWithAMistakeChangesNothing()
    {
        const int LimitLinearZ = 14706, Unlock = 14722;
        using var region = new Region();
        PhysicsActor cube = region.AddCube(At(0, 0, 10));
        Expect.Equal(cube.Extension("BulletSim.AxisLockLimits", cube, null, LimitLinearZ, -2f, 1), (object)0);
        Expect.Equal(cube.Extension("BulletSim.AxisLockLimits", cube, null, Unlock, "what?"), (object)(-1));
        region.Run(3);
        Expect.Near(cube.Position.Z, Ground + 8, 0.02);
    }

    public static void ASpringLinkSagsByWeightOverStiffness()
    {
        const int LockLinear = 14700, LockAngular = 14707, Type = 14419, Spring = 9, Low = 14405, High = 14406,
            Enable = 14416, Damping = 14417, Stiffness = 14418;
        using var region = new Region();
        PhysicsActor root = region.AddCube(At(0, 0, 10)), child = region.AddCube(At(0, 0, 8));
        child.link(root);
        root.Extension("BulletSim.AxisLockLimits", root, null, LockLinear, LockAngular);
        root.Extension("BulletSim.SetLinksetType", root, null, 0);
        root.Extension("BulletSim.ChangeLinkParams", root, child, Type, Spring, Low, Vector3.UnitZ, High,
            -Vector3.UnitZ, Enable, 2, 1, Stiffness, 2, 196f, Damping, -1, 0f);
        region.Run(4);
        Expect.Equal(root.Extension("BulletSim.GetLinkType", root, child), (object)Spring);
        Expect.Near(child.Position.Z, Ground + 7.5, 0.02);
    }
}
