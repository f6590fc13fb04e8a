namespace Heft.Tests.Rig;

/// <summary>
/// Scripted cars, each a linkset in its own circular lane: half on rolling terrain, half on a raised road of prims.
/// </summary>
sealed class Traffic() : SpeedScene("traffic", 22, 440)
{
    const float Speed = 10, RideHeight = 0.6f, LaneWidth = 4.5f, InnerLane = 25, Tile = 8, RoadHeight = 15;

    sealed class Car(Prim body, float lane, bool onRoad)
    {
        public readonly Prim Body = body;
        public readonly float Lane = lane;
        public readonly bool OnRoad = onRoad;
        public Vector3 Last = body.Position;
        public float Covered, Trim;
    }

    readonly List<Car> cars = [];
    float offLane, lowest = float.MaxValue;
    int looks, riding;

    int Count => Scaled(40);
    int Lanes => Math.Min(20, (Count + 1) / 2); // on each level; further cars share them
    float OuterEdge => InnerLane + LaneWidth * (Lanes + 1);

    protected override Ground MakeGround() => Ground.Hills(Dice, 1);

    protected override void Build()
    {
        int side = (int)Ceiling(2 * OuterEdge / Tile);
        for (int i = 0; i < side * side; i++)
        {
            Vector3 at = GridPlace(i, side * side, Tile);
            if (at.Length() > InnerLane - 2 * Tile && at.Length() < OuterEdge + Tile)
                Region.AddFloor(Ground.Middle + at + Up(RoadHeight), Tile);
        }
        float[] starts = Enumerable.Range(0, Lanes).Select(_ => Dice.Range(0, Tau)).ToArray();
        for (int i = 0; i < Count; i++)
        {
            var (place, number) = Math.DivRem(i / 2, Lanes);
            float lane = InnerLane + LaneWidth * number, angle =
                starts[number] + Tau * place / Ceiling(Count / 2f / Lanes);
            Vector3 at = Ground.Middle + new Vector3(lane, 0, 0) * Yaw(angle);
            at = i % 2 == 0 ? at + Up(RoadHeight) : Ground.At(at.X, at.Y);
            cars.Add(new Car(AddCar(at + Up(RideHeight + 0.3f), Yaw(angle + PI / 2)), lane, onRoad: i % 2 == 0));
        }
    }

    // A body, a cabin and four slippery balls for wheels, with the parameters of a common car script.
    Prim AddCar(Vector3 at, Quaternion facing)
    {
        Prim Part(Shape shape, Vector3 size, Vector3 offset) =>
            new(shape, size, at + offset * facing, facing) { Physical = true, Friction = 0.05f, Restitution = 0 };
        Prim Wheel(float x, float y) => Part(Shape.Sphere, Cube(0.7f), new(x, y, 0.35f - RideHeight));
        Prim body = Region.Add(Part(Shape.Box, new(3.6f, 1.6f, 0.5f), Vector3.Zero),
            Part(Shape.Box, new(1.8f, 1.4f, 0.5f), new(-0.2f, 0, 0.5f)),
            Wheel(1.3f, 0.8f), Wheel(1.3f, -0.8f), Wheel(-1.3f, 0.8f), Wheel(-1.3f, -0.8f));

        PhysicsActor a = body.Actor;
        a.VehicleType = (int)Vehicle.TYPE_CAR;
        a.VehicleVectorParam((int)Vehicle.LINEAR_FRICTION_TIMESCALE, new Vector3(100, 0.5f, 1000));
        a.VehicleVectorParam((int)Vehicle.ANGULAR_FRICTION_TIMESCALE, new Vector3(10, 10, 10));
        foreach (var (key, value) in new[]
        {
            (Vehicle.LINEAR_MOTOR_TIMESCALE, 1f), (Vehicle.LINEAR_MOTOR_DECAY_TIMESCALE, 10f),
            (Vehicle.ANGULAR_MOTOR_TIMESCALE, 0.2f), (Vehicle.ANGULAR_MOTOR_DECAY_TIMESCALE, 2f),
            (Vehicle.LINEAR_DEFLECTION_EFFICIENCY, 0.8f), (Vehicle.LINEAR_DEFLECTION_TIMESCALE, 0.5f),
            (Vehicle.VERTICAL_ATTRACTION_EFFICIENCY, 0.5f), (Vehicle.VERTICAL_ATTRACTION_TIMESCALE, 2f),
            (Vehicle.BANKING_EFFICIENCY, 0f),
        }) a.VehicleFloatParam((int)key, value);
        return body;
    }

    // Each driver aims at a point of the lane 10 m ahead, and trims out the car's under- or oversteer.
    protected override void Drive(int frame)
    {
        foreach (Car car in cars)
        {
            Vector3 from = car.Body.Position - Ground.Middle;
            car.Trim = Math.Clamp(car.Trim + 0.3f * Clock.Frame * (car.Lane - Level(from).Length()), -10, 10);
            Vector3 goal = new Vector3(car.Lane + car.Trim, 0, from.Z) * Yaw(Atan2(from.Y, from.X) + 10 / car.Lane);
            Vector3 seen = (goal - from) * Quaternion.Conjugate(car.Body.Rotation);
            car.Body.Actor.VehicleVectorParam((int)Vehicle.LINEAR_MOTOR_DIRECTION, new Vector3(Speed, 0, 0));
            car.Body.Actor.VehicleVectorParam((int)Vehicle.ANGULAR_MOTOR_DIRECTION,
                Up(Math.Clamp(3 * Atan2(seen.Y, seen.X), -1.5f, 1.5f)));
        }
    }

    protected override void Observe(int frame)
    {
        foreach (Car car in cars)
        {
            Vector3 p = car.Body.Position, outward = Level(p - Ground.Middle), step = p - car.Last;
            car.Last = p;
            if (frame < WarmUp) continue;
            car.Covered += Vector3.Cross(Vector3.Normalize(outward), step).Z;
            offLane = Max(offLane, Abs(outward.Length() - car.Lane));
            float height = car.OnRoad ? p.Z - Ground.Base - RoadHeight : Ground.Clearance(p);
            lowest = Min(lowest, height);
            looks++;
            if (Abs(height - RideHeight) < 0.2f && (Vector3.UnitZ * car.Body.Rotation).Z > 0.9f) riding++;
        }
    }

    protected override void Judge()
    {
        float asked = Speed * (Frames - WarmUp) * Clock.Frame;
        AtLeast("mean pace", 100 * cars.Average(c => c.Covered) / asked, 70, "%");
        AtLeast("slowest pace", 100 * cars.Min(c => c.Covered) / asked, 50, "%");
        AtMost("off lane", offLane, LaneWidth, "m");
        AtLeast("upright on their wheels", 100.0 * riding / looks, 95, "%");
        AtLeast("lowest ride", lowest, RideHeight / 2, "m");
    }
}
