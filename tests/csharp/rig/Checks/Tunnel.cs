namespace Heft.Tests.Rig;

/// <summary>
/// 5 cm bullets against something 1 cm thick, or the terrain. None may get through, and each hit must be reported.
/// </summary>
sealed class Tunnel(Tunnel.Target target, int speed) : Check($"tunnel-{target}-{speed}".ToLower())
{
    public enum Target { Wall, Mesh, Terrain, Body }

    protected override void Measure()
    {
        var region = new Region(Ground.Flat());
        float asked = Pick(speed, 1f), calibre = Pick(0.05f, 0.3f);
        Vector3 along = target == Target.Terrain ? -Vector3.UnitZ : Vector3.UnitX;
        int count = Math.Min(Scaled(20), 1000);

        var marks = Enumerable.Range(0, count).Select(i => AddTarget(region, i)).ToList();
        Start(region);

        // Weightless, and from varied distances so that they arrive at every point of a step.
        var shots = marks.Select(mark =>
        {
            Vector3 from = mark.Point - along * (calibre / 2 + asked * Clock.Frame * Dice.Range(2.2f, 3.2f));
            Prim bullet = region.Add(new Prim(Shape.Sphere, Cube(calibre), from)
                { Physical = true, Buoyancy = 1, Velocity = along * asked, Touched = [] });
            return (Bullet: bullet, From: from, mark.Point, mark.Prim, Home: mark.Prim?.Position);
        }).ToList();

        var through = new HashSet<Prim>();
        for (int frame = 1; frame <= 11; frame++)
        {
            region.Step();
            if (frame == 2) AtLeast("speed flown",
                shots.Min(s => Distance(s.Bullet.Position, s.From)) / (2 * Clock.Frame), 0.8 * asked, "m/s");
            foreach (var s in shots)
            {
                Vector3 face = s.Point + (s.Prim?.Position - s.Home ?? Vector3.Zero); // a physical target recoils
                if (!(Vector3.Dot(s.Bullet.Position - face, along) < calibre)) through.Add(s.Bullet);
            }
        }
        AtMost("through", 100.0 * through.Count / count, 0, "%");
        AtMost("hits unreported", shots.Percent(s => !s.Bullet.Touched!.Contains(s.Prim?.Id ?? 0)), 0, "%");
    }

    (Vector3 Point, Prim? Prim) AddTarget(Region region, int i)
    {
        var aim = new Vector3(0, Dice.Spread(0.2f), Dice.Spread(0.2f));
        if (target == Target.Terrain)
            return (region.Ground.Middle + GridPlace(i, 1024, 5) + new Vector3(aim.Y, aim.Z, 0), null);

        Vector3 centre = new(128, 20 + i % 32 * 6, 60 + i / 32 * 6);
        var plate = new Prim(target == Target.Mesh
            ? Shape.HollowBox : Shape.Box, new Vector3(5, 5, 0.01f), centre, Pitch(PI / 2))
        {
            Physical = target == Target.Body,
            Buoyancy = target == Target.Body ? 1 : 0,
        };
        if (target == Target.Mesh) aim.Y += 2; // the middle of the frame, clear of its hole
        return (centre + aim, region.Add(plate));
    }
}
