namespace Heft.Tests.Rig;

/// <summary>A walled pit whose contents are kept stirred, and the watch kept on them.</summary>
sealed class Pit
{
    public const int StirEvery = 5; // frames: less than engines wait before they let a body sleep
    public Vector3 Floor { get; }
    public float Width { get; }
    public List<Prim> Bodies { get; } = [];

    readonly HashSet<Prim> escaped = [];
    readonly Dice dice;
    readonly float spacing, height;
    Vector3[]? before;
    int looks, moved;

    public Pit(Region region, Dice dice, float width, int count, float spacing)
    {
        (this.dice, this.spacing, Width, Floor) = (dice, spacing, width, region.Ground.Middle + Up(3));
        height = Max(30, PourPlace(count).Z - Floor.Z + 5);
        region.AddFloor(Floor, width + 4);
        region.AddWalls(Floor, width, height, 2);
    }

    /// <summary>Place number i of a loose stack of layers, from which bodies fall in.</summary>
    public Vector3 PourPlace(int i)
    {
        int side = Math.Max(1, (int)(Width / spacing)), layer = side * side;
        return Floor + GridPlace(i % layer, layer, spacing) + Up((i / layer + 0.6f) * spacing);
    }

    /// <summary>Kicks each body in turn: upward, and some way aside.</summary>
    public void Stir(int frame)
    {
        for (int i = frame % StirEvery; i < Bodies.Count; i += StirEvery)
            Bodies[i].Kick(new Vector3(dice.Spread(2), dice.Spread(2), 1.5f));
    }

    /// <summary>Call once in each round of stirring.</summary>
    public void Look()
    {
        for (int i = 0; i < Bodies.Count; i++)
        {
            Vector3 p = Bodies[i].Position - Floor;
            if (!(Abs(p.X) < Width / 2 && Abs(p.Y) < Width / 2 && p.Z > 0 && p.Z < height)) escaped.Add(Bodies[i]);
            if (before == null) continue;
            looks++;
            if (Distance(before[i], Bodies[i].Position) > 0.002f) moved++;
        }
        before = Bodies.Select(b => b.Position).ToArray();
    }

    public double PercentEscaped => 100.0 * escaped.Count / Bodies.Count;
    public double PercentMoving => 100.0 * moved / looks;
}
