using static Heft.Tests.Region;

namespace Heft.Tests;

static class Scripts
{
    public static void MoveToTargetTakesANewTargetCalmly()
    {
        using var region = new Region();
        PhysicsActor cube = region.Add(At(0, 0, 1), new(0.5f), physical: true);
        void KeepsCalm() => Expect.That(cube.Velocity.Length() <= 11);
        (cube.PIDTarget, cube.PIDTau, cube.PIDActive) = (At(10, 0, 1), 1, true);
        region.Run(1, KeepsCalm);
        cube.PIDTarget = At(0, 5, 1);
        region.Run(11, KeepsCalm);
        Expect.Near(Vector3.Distance(cube.Position, At(0, 5, 1)), 0, 0.02);
    }

    public static void HoverFollowsTheGroundAndLeavesTheSlideFree()
    {
        using var region = new Region(x => Ground + (x - 128) / 10f);
        PhysicsActor cube = region.AddCube(At(0, 0, 2));
        (cube.PIDHoverHeight, cube.PIDHoverType, cube.PIDHoverTau, cube.PIDHoverActive) =
            (2, PIDHoverType.Ground, 0.2f, true);
        cube.Velocity = new(2, 0, 0);
        region.Run(5, () => Expect.Near(cube.Position.Z - Ground - (cube.Position.X - 128) / 10, 2, 0.1));
        Expect.Near(cube.Position.X, 138, 0.1);
    }

    public static void APlatformCarriesItsLoadButAPrimThatJumpsFlingsNothing()
    {
        using var region = new Region();
        PhysicsActor platform = region.Add(At(0, 0, 2), new(4, 4, 1)), load = region.AddCube(At(0, 0, 3));
        PhysicsActor door = region.Add(At(0, 20, 1), new(0.2f, 2, 2)), bystander = region.AddCube(At(1.5f, 20, 0.5f));
        region.Run(1);
        door.Position = At(3, 20, 1);
        region.Run(3, () => platform.Position += new Vector3(Frame, 0, 0));
        region.Run(1);
        Expect.Near(load.Position.X, platform.Position.X, 0.005);
        Expect.Near(bystander.Position.X, 129.5, 0.001);
    }

    public static void AVehiclesWheelTurnsForShowOnly()
    {
        using var region = new Region();
        PhysicsActor car = region.AddCube(At(0, 0, 0.5f)), wheel = region.AddCube(At(2, 0, 0.5f));
        wheel.link(car);
        car.VehicleType = (int)Vehicle.TYPE_CAR;
        region.Run(1);
        wheel.Orientation = Quaternion.CreateFromEulers(0, MathF.PI / 4, 0);
        region.Run(1, () => Expect.Near(wheel.Position.Z, Ground + 0.5, 0.002));
        Expect.Near(wheel.Orientation.Y, MathF.Sin(MathF.PI / 8), 0.002);
    }

    public static void AFloatingPrimStopsAtTheWater()
    {
        using var region = new Region();
        region.Physics.SetWaterLevel(Ground + 5);
        PhysicsActor cube = region.AddCube(At(0, 0, 7));
        cube.FloatOnWater = true;
        region.Run(4);
        Expect.Near(cube.Position.Z, Ground + 5, 0.05);
    }

    public static void APrimStandsStillOncePhysicsIsOff()
    {
        using var region = new Region();
        PhysicsActor cube = region.AddCube(At(0, 0, 9));
        cube.Velocity = new(5, 0, 0);
        region.Run(0.5f);
        cube.IsPhysical = false;
        Vector3 place = cube.Position;
        region.Run(1);
        Expect.Equal((cube.Position, cube.Velocity, cube.Acceleration), (place, Vector3.Zero, Vector3.Zero));
    }

    public static void AnImpulseGivenWhileBuildingIsKept()
    {
        using var region = new Region();
        PhysicsActor cube = region.AddCube(At(0, 0, 9));
        cube.Building = true;
        cube.AddForce(new(30, 0, 0), false);
        region.Run(1);
        Expect.Equal((cube.Position, cube.Velocity.X), (At(0, 0, 9), 3f));
        cube.Building = false;
        region.Run(1);
        Expect.Near(cube.Position.X, 131, 0.01);
    }

    public static void ImpossibleValuesAreIgnoredAndAbsurdOnesClamped()
    {
        using var region = new Region();
        PhysicsActor cube = region.AddCube(At(0, 0, 9)),
            speck = region.Add(At(5, 0, 1), Vector3.Zero, physical: true, Models.Ball());
        for (int i = 0; i < 100; i++) (cube.Position, cube.Density) = (new(float.NaN), float.PositiveInfinity);
        cube.Velocity = new(0, 0, float.MaxValue);
        Expect.Equal((cube.Position, cube.Mass, cube.Velocity.Z), (At(0, 0, 9), 10f, 256f));
        Expect.That(Logged.Count("Ignored an impossible") is > 0 and <= 20);
        region.Run(1);
        Expect.Near(speck.Position.Z, Ground, 0.01);
    }
}

static class Events
{
    public static void ALinksetIsOneTouchUnderItsRootsIdUntilItLeaves()
    {
        using var region = new Region();
        PhysicsActor floor = region.Add(At(0, 0, 1), new(9, 9, 1)), root = region.AddCube(At(0, 0, 2)),
            child = region.AddCube(At(2, 0, 2));
        child.link(root);
        region.Run(2);
        List<uint[]> heard = Listen(floor);
        region.Run(3);
        Expect.That(heard.Count > 30 && heard.TrueForAll(ids => ids.SequenceEqual([root.LocalID])));
        region.Physics.RemovePrim(root);
        region.Physics.RemovePrim(child);
        heard.Clear();
        region.Run(1);
        Expect.That(heard is [[]]);
    }

    public static void ABounceWithinOneFrameIsToldToBothSides()
    {
        using var region = new Region();
        PhysicsActor wall = region.Add(At(3, 0, 5), new(0.2f, 4, 4)),
            ball = region.Add(At(0, 0, 5), new(0.1f), physical: true, Models.Ball());
        (wall.Restitution, ball.Restitution, ball.Velocity) = (1, 0.9f, new(40, 0, 0));
        var (wallHeard, ballHeard) = (Listen(wall), Listen(ball));
        region.Run(Frame);
        Expect.That(wallHeard[0][0] == ball.LocalID && ballHeard[0][0] == wall.LocalID);
        region.Run(3 * Frame);
        Expect.That(wallHeard[^1] is []);
    }

    public static void OnlyTheDetectorIsTold()
    {
        using var region = new Region();
        PhysicsActor detector = region.Add(At(0, 0, 10), new(3)), cube = region.AddCube(At(0, 0, 13));
        detector.Phantom = true;
        detector.SetVolumeDetect(1);
        var (detected, felt) = (Listen(detector), Listen(cube));
        region.Run(1.2f);
        Expect.That(detected[0][0] == cube.LocalID && detected[^1] is [] && felt.Count == 0);
    }

    public static void AFallingDetectorSensesStaticPrimsButNotTheLand()
    {
        using var region = new Region();
        PhysicsActor shelf = region.Add(At(0, 0, 3), new(3)), detector = region.AddCube(At(0, 0, 6));
        detector.SetVolumeDetect(1);
        List<uint[]> detected = Listen(detector);
        region.Run(2);
        Expect.That(detected.SelectMany(ids => ids).Distinct().SequenceEqual([shelf.LocalID])
            && detector.Position.Z < Ground - 5);
    }

    public static void AtABorderAnObjectWaitsWithItsVelocityAndGoesOnAfterAFailure()
    {
        using var region = new Region();
        PhysicsActor cube = region.AddCube(At(126, 0, 30));
        (cube.Buoyancy, cube.Velocity) = (1, new(10, 0, 0));
        region.Run(1);
        Expect.That(cube.Position.X is > 256 and <= 258);
        Expect.Near(cube.Velocity.X, 10, 1e-3);
        cube.CrossingStart();
        cube.CrossingFailure();
        cube.Velocity = new(-1, 0, 0);
        region.Run(1);
        Expect.Near(cube.Position.X, 254.5, 0.01);
    }

    public static void AnEndlessFallIsReportedOnce()
    {
        using var region = new Region();
        PhysicsActor cube = region.AddCube(At(0, 0, 1));
        cube.SetVolumeDetect(1);
        int reports = 0;
        cube.OnOutOfBounds += _ => reports++;
        region.Run(20);
        Expect.Equal((reports, cube.Position.Z, cube.Velocity), (1, -100f, Vector3.Zero));
    }
}

static class Recovery
{
    public static void TheRegionGoesOnAfterAFaultInTheLibrary()
    {
        using var region = new Region();
        PhysicsActor table = region.Add(At(0, 0, 1), new(4, 4, 2)), resting = region.AddCube(At(0, 0, 2.5f)),
            flying = region.AddCube(At(9, 0, 9));
        PhysicsActor avatar =
            region.Physics.AddAvatar(7, "Visitor", At(-9, 0, 1.1f), new Vector3(0.45f, 0.6f, 2.1f), 0f, false);
        (flying.Buoyancy, flying.Velocity, avatar.TargetVelocity) = (1, new(1, 0, 0), new(-4.096f, 0, 0));
        List<uint[]> heard = Listen(resting);
        region.Run(1);
        heft_world_inject_fault(region.Physics.World);
        region.Run(2 + Frame);
        Expect.Equal(Logged.Count("Rebuilding the physics of Test"), 1);
        Expect.Near(resting.Position.Z, Ground + 2.5, 0.02);
        Expect.Near(flying.Position.X, 140, 0.01);
        Expect.Near(avatar.Velocity.X, -3.2, 0.05);
        Expect.That(heard.TrueForAll(ids => ids.SequenceEqual([table.LocalID])));
    }

    public static void AFrameAllocatesNothing()
    {
        using var region = new Region(settings: "AllowSleep = false");
        for (int i = 0; i < 20; i++) region.AddCube(At(2 * i, 0, 0.5f)).SubscribeEvents(50);
        region.Run(2);
        long BytesInTwoSeconds()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            region.Run(2);
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        // The counter can jump when another thread starts a collection, but a real allocation shows every time.
        Expect.Equal(Math.Min(BytesInTwoSeconds(), BytesInTwoSeconds()), 0);
    }

    public static void ActorsAnswerAfterTheRegionHasClosed()
    {
        var region = new Region();
        PhysicsActor cube = region.AddCube(At(0, 0, 0.5f));
        region.Run(1);
        region.Dispose();
        cube.Position = At(1, 2, 3);
        region.Physics.RemovePrim(cube);
        Expect.Equal((region.Physics.Simulate(Frame), cube.Position), (0f, At(1, 2, 3)));
    }
}
