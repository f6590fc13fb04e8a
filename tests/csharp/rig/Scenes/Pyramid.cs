namespace Heft.Tests.Rig;

/// <summary>
/// Pyramids of 1 m boxes that must stay standing. The top box of each keeps hopping, so that none may sleep.
/// </summary>
sealed class Pyramid() : SpeedScene("pyramid", 11, 220)
{
    const int Rows = 10, HopEvery = 4;
    readonly List<(Prim Box, Vector3 Home)> boxes = [];
    readonly List<(Prim Box, Vector3 Home)> tops = [];
    readonly List<Prim> floors = [];
    float[] restHeights = [];
    float slide, sag;
    int hopsAsked, hopsSeen;

    protected override Ground MakeGround() => Ground.Flat(14 * Ceiling(Sqrt(Scaled(10))));

    protected override void Build()
    {
        for (int i = 0; i < Scaled(10); i++)
        {
            Vector3 foot = Ground.Middle + GridPlace(i, Scaled(10), 14) + Up(20);
            floors.Add(Region.AddFloor(foot, 13));
            for (int row = 0; row < Rows; row++)
                for (int k = 0; k < Rows - row; k++)
                {
                    Vector3 at = foot + new Vector3((k - (Rows - row - 1) / 2f) * 1.05f + Dice.Spread(0.005f),
                        Dice.Spread(0.005f), row + 0.5f);
                    Prim box = Region.Add(new Prim(Shape.Box, Cube(1), at) { Physical = true, Restitution = 0 });
                    (row == Rows - 1 ? tops : boxes).Add((box, at));
                }
        }
    }

    protected override void Drive(int frame)
    {
        if (frame % HopEvery != 0) return;
        foreach (var (top, _) in tops) top.SetVelocity(Up(1), Vector3.Zero); // 5 cm high by the end of this frame
    }

    protected override void Observe(int frame)
    {
        if (frame < WarmUp) return;
        slide = Max(slide, boxes.Worst(b => Level(b.Box.Position - b.Home).Length()));
        sag = Max(sag, boxes.Worst(b => Abs(b.Box.Position.Z - b.Home.Z)));
        if (frame % HopEvery == 0)
        {
            hopsAsked += tops.Count;
            hopsSeen += tops.Where((top, i) => top.Box.Position.Z > restHeights[i] + 0.01f).Count();
        }
        restHeights = tops.Select(top => top.Box.Position.Z).ToArray();
    }

    protected override void Judge()
    {
        AtMost("slide", 1000 * slide, 100, "mm");
        AtMost("sag", 1000 * sag, 50, "mm");
        AtLeast("tops in place", tops.Percent(t => Distance(t.Box.Position, t.Home) < 0.5f), 100, "%");
        AtLeast("hops seen", 100.0 * hopsSeen / hopsAsked, 90, "%");

        floors.ForEach(floor => floor.Delete());
        Drive(0);
        Region.Run(1.5f);
        AtLeast("fall without a floor", boxes.Percent(b => b.Box.Position.Z < b.Home.Z - 2), 100, "%");
    }
}
