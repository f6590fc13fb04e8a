using System.Reflection;

namespace Heft.Tests.Rig;

/// <summary>
/// A load of seeded size that one resident could make, under the engine's default settings. Frames must keep their
/// time, memory its cap, and an avatar who walks away from beside it its pace.
/// </summary>
sealed class Loads(Loads.Load load) : Check($"load-{load}".ToLowerInvariant())
{
    public enum Load
    {
        Heap, Spot, Linksets, Slabs, Movers, Rezzing, Toggling, Avatars, Resizing, Floating, Vehicles, Deleted,
        Hubs, Jointed, Wheels,
    }

    const int Frames = 44;
    const float MostPrims = 15_000, MostMb = 700;

    protected override void Measure()
    {
        var region = new Region(Ground.Flat());
        Start(region);
        double before = Meter.SettledRssMb();
        (float reach, Action<int> runScripts) = Build(region, region.Ground.At(100, 128));
        Avatar walker = region.AddAvatar(region.Ground.At(100 + reach + 1, 128));

        (List<double> frames, double megabytes, float from) = ([], 0, walker.Position.X);
        for (int frame = 0; frame < Frames; frame++)
        {
            runScripts(frame);
            walker.WalkToward(region.Ground.At(255, 128));
            if (frame == 4) from = walker.Position.X;
            double begun = Meter.WallMs;
            region.Simulate();
            frames.Add(Meter.WallMs - begun);
            megabytes = Math.Max(megabytes, Meter.RssMb(Environment.ProcessId) - before);
        }
        AtMost("first frame", frames[0], 1000, "ms");
        AtMost("worst later frame", frames.Skip(1).Max(), 1e3 * Clock.Frame, "ms");
        AtMost("memory", megabytes, MostMb, "MB");
        AtLeast("pace kept", 100 * (walker.Position.X - from) / (Avatar.UsualSpeed * (Frames - 4) * Clock.Frame), 90, "%");
    }

    /// <summary>From a twentieth of the most up to all of it.</summary>
    int Count(float most) => Pick(Scaled((int)(most * Pow(20, -Dice.Range(0, 1)))), 3);

    /// <returns>How far it reaches from the middle, and what its scripts do before a frame.</returns>
    (float, Action<int>) Build(Region region, Vector3 middle)
    {
        Shape shape = Dice.Pick([Shape.Box, Shape.Sphere, Shape.Cylinder]);
        Vector3 Within(float reach) => middle + Up(reach + 1) + Dice.Vector(-reach, reach);
        Prim Loose(float reach) => region.AddPhysical(shape, Cube(0.5f), Within(reach), Dice.Rotation());
        static List<T> Many<T>(int count, Func<int, T> make) => [.. Enumerable.Range(0, count).Select(make)];
        switch (load)
        {
            case Load.Linksets:
                (int links, float spread) = (Count(254), Dice.Range(0.01f, 4));
                Prim Part(int _) => new(shape, Cube(1), Within(spread)) { Physical = true };
                Many(Count(MostPrims / 255), _ => region.Add(Part(0), [.. Many(links, Part)]));
                return (spread + 1, _ => { });
            case Load.Hubs or Load.Jointed:
                // A few links on a root are solved exactly, and many one by one.
                int limbs = load == Load.Hubs ? (int)Dice.Range(4, 10) : Count(254), roots = Count(MostPrims / (limbs + 1));
                float room = Dice.Range(0.1f, 1) * Cbrt(roots * limbs);
                for (int n = 0; n < roots; n++)
                {
                    Vector3 at = Within(room);
                    Prim Limb(int _) => new(shape, Cube(0.3f), at + Dice.Direction()) { Physical = true };
                    Prim[] parts = [.. Many(limbs, Limb)];
                    Hang(region.Add(new(shape, Cube(0.5f), at) { Physical = true }, parts), parts);
                }
                return (room + 2, _ => { });
            case Load.Slabs or Load.Movers:
                var slabs = Many(Count(2000), _ => region.AddStatic(Shape.Box, new(40, 40, 1), middle + Up(0.5f)));
                Many(Count(2000), n => region.AddPhysical(shape, Cube(0.5f), middle + new Vector3(n % 45 - 22, n / 45 - 22, 1.5f) * 0.85f));
                if (load == Load.Slabs) slabs.Clear();
                return (20, frame => slabs.ForEach(slab => slab.Move(middle + new Vector3(-0.1f * (frame % 2), 0, 0.5f))));
            case Load.Avatars:
                Many(Count(5000), _ => region.AddStatic(Shape.Box, new(0.5f, 2, 2), Within(1), Dice.Rotation()));
                var crowd = Many(Count(100), _ => region.AddAvatar(middle + Dice.Vector(0, 1)));
                return (4, _ => crowd.ForEach(avatar => avatar.WalkToward(middle + Dice.Direction() * 9)));
            default:
                int count = Count(MostPrims), changed = Math.Min(count, Count(500));
                float reach = 0.4f * Cbrt(count) * (load is Load.Spot or Load.Deleted ? 0.02f : 1);
                var heap = Many(count, _ => Loose(reach));
                if (load == Load.Floating)
                {
                    region.Physics.SetWaterLevel(middle.Z + reach + 1);
                    heap.ForEach(prim => prim.Actor.FloatOnWater = true);
                }
                if (load == Load.Vehicles) heap.ForEach(prim => prim.Actor.VehicleType = (int)Vehicle.TYPE_CAR);
                if (load == Load.Wheels) FitWheels(heap, Math.Min(32, Count(32)));
                return (reach + 1, frame =>
                {
                    if (load == Load.Deleted && frame == Frames - 2) heap.ForEach(prim => prim.Delete());
                    for (int n = 0; n < changed; n++)
                    {
                        if (load == Load.Toggling) heap[n].Actor.IsPhysical = frame % 2 == 0;
                        if (load == Load.Resizing) heap[n].Resize(Cube(0.5f + 0.01f * frame));
                        if (load == Load.Vehicles)
                            heap[n].Actor.VehicleVectorParam((int)Vehicle.LINEAR_MOTOR_DIRECTION, Dice.Direction());
                        if (load != Load.Rezzing) continue;
                        heap[n].Delete();
                        heap[n] = Loose(reach);
                    }
                });
        }
    }

    /// <summary>Gives each part a hinge, a slider or six axes, with limits and a motor.</summary>
    void Hang(Prim root, Prim[] parts)
    {
        const int ConstraintLinkset = 0, LinearLow = 14405, LinearHigh = 14406, AngularLow = 14407, AngularHigh = 14408;
        const int Motor = 14410, MotorSpeed = 14411, MotorForce = 14412;
        var hub = root.Actor;
        hub.Extension("BulletSim.SetLinksetType", hub, null, ConstraintLinkset);
        foreach (Prim part in parts)
        {
            hub.Extension("BulletSim.ChangeLinkType", hub, part.Actor, Dice.Pick([4, 6, 7]));
            hub.Extension("BulletSim.ChangeLinkParams", hub, part.Actor, LinearLow, Cube(-0.1f), LinearHigh, Cube(0.1f),
                AngularLow, Cube(-0.1f), AngularHigh, Cube(0.1f), Motor, 1, MotorSpeed, 1f, MotorForce, 10f);
        }
    }

    /// <summary>As <c>heftSetWheels</c> does, which needs a whole region. Other engines have no wheels.</summary>
    void FitWheels(List<Prim> prims, int count)
    {
        var fit = prims[0].Actor.GetType().GetMethod("Fit", BindingFlags.Instance | BindingFlags.NonPublic);
        if (fit == null) return;
        Type type = fit.GetParameters()[0].ParameterType;
        object fittings = Activator.CreateInstance(type)!;
        var wheels = Enumerable.Range(0, count).SelectMany(_ => new object[] { Dice.Vector(-0.3f, 0.3f), 0.3f, 0.3f, 0f, 1f, 1f });
        type.GetProperty("Wheels")!.SetValue(fittings, (object[])[1.5f, 1f, .. wheels]);
        prims.ForEach(prim => fit.Invoke(prim.Actor, [fittings]));
    }
}
