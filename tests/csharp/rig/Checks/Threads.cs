namespace Heft.Tests.Rig;

/// <summary>
/// Eight script threads set properties, rez, delete and cast rays while the region steps on the real clock.
/// </summary>
sealed class Threads() : Check("threads")
{
    public override double Timeout => 30;

    Region region = null!;
    Prim mark = null!;
    volatile bool stop;
    int rays, wrongRays, lostWrites, thrown;

    protected override void Measure()
    {
        Clock.RealTime = true;
        region = new Region(Ground.Flat());
        var bystanders = new Bystanders(region);
        mark = region.AddFloor(new Vector3(60, 200, 50), 10);
        var pit = new Pit(region, Dice, 10, Scaled(100), spacing: 1.2f);
        for (int i = 0; i < Scaled(100); i++)
            pit.Bodies.Add(region.AddPhysical((Shape)(i % 2), Cube(0.6f), pit.PourPlace(i)));
        Start(region);
        bystanders.Settle();

        Thread[] scripts = Enumerable.Range(0, Pick(8, 1))
            .Select(i => new Thread(() => Script(i, pit)) { IsBackground = true }).ToArray();
        foreach (Thread script in scripts) script.Start();
        double until = Meter.WallMs + 5000;
        int first = region.Frame;
        while (Meter.WallMs < until) region.Step();
        if (!Options.Untimed) AtLeast("frames in 5 s", region.Frame - first, 0.8 * Clock.Frames(5));
        stop = true;
        while (scripts.Any(script => script.IsAlive)) region.Step();

        AtMost("calls threw", thrown, 0);
        AtLeast("rays", rays, 1);
        AtMost("wrong", wrongRays, 0);
        AtMost("positions not read back", lostWrites, 0);
        AtMost("bystanders moved", bystanders.MovedMm, 5, "mm");
        AtMost("landing error", bystanders.LandingErrorMm(), 50, "mm");
    }

    void Script(int number, Pit pit)
    {
        var dice = new Dice(Options.Seed * 100 + number);
        Vector3 home = new(200, 20 + 10 * number, 50);
        Prim own = region.AddStatic(Shape.Box, Cube(1), home);
        Prim? temporary = null;
        while (!stop)
        {
            try
            {
                for (int i = 0; i < 20; i++) Meddle(dice.Pick(pit.Bodies).Actor, dice, pit);
                own.Move(home + dice.Vector(-1, 1));
                if (!(Distance(own.Actor.Position, own.Position) < 0.001f)) Interlocked.Increment(ref lostWrites);
                own.Resize(dice.Vector(0.5f, 2));
                temporary?.Delete();
                temporary = null;
                temporary = region.AddPhysical(Shape.Box, Cube(0.5f), home + Up(5));
                if (region.Physics.SupportsRaycastWorldFiltered()) CastRay(dice);
            }
            catch (Exception e)
            {
                if (Interlocked.Increment(ref thrown) == 1) Console.Error.WriteLine(e);
            }
            Thread.Sleep(dice.Below(20));
        }
    }

    static void Meddle(PhysicsActor actor, Dice dice, Pit pit)
    {
        switch (dice.Below(7))
        {
            case 0: actor.Velocity = dice.Direction() * 2; break;
            case 1: actor.RotationalVelocity = dice.Direction(); break;
            case 2: actor.AddForce(dice.Direction() * actor.Mass, false); break;
            case 3: actor.Position = pit.Floor + dice.Vector(-4, 4) + Up(6); break;
            case 4: actor.Friction = dice.Range(0.2f, 1); break;
            case 5: actor.Buoyancy = dice.Range(0, 0.5f); break;
            default: _ = (actor.Position, actor.Orientation, actor.Velocity, actor.CenterOfMass); break;
        }
    }

    // As llCastRay does, straight down onto a prim that nobody touches.
    void CastRay(Dice dice)
    {
        Vector3 top = mark.Position + Up(0.5f) + Level(dice.Vector(-4, 4));
        var hits = region.Physics.RaycastWorld(top + Up(5), -Vector3.UnitZ, 10, 2,
            RayFilterFlags.PrimsNonPhantomAgents | RayFilterFlags.BackFaceCull) as List<ContactResult>;
        Interlocked.Increment(ref rays);
        if (hits?.Exists(h => h.ConsumerID == mark.Id && Distance(h.Pos, top) < 0.05f) != true)
            Interlocked.Increment(ref wrongRays);
    }
}
