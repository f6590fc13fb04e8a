using OpenSim.Region.Framework.Scenes;

namespace Heft.Tests.Rig;

/// <summary>Square terrain, made from a smooth height function.</summary>
sealed class Ground
{
    public const float Base = 25;
    public int Size { get; }
    public TerrainChannel Heightmap { get; }
    readonly Func<float, float, float> height;

    Ground(float width, Func<float, float, float> height)
    {
        this.height = height;
        Size = 256 * (int)Ceiling(width / 256);
        Heightmap = new TerrainChannel(Size, Size);
        for (int x = 0; x < Size; x++)
            for (int y = 0; y < Size; y++)
                Heightmap[x, y] = height(x, y);
    }

    /// <summary>The width is rounded up to a whole region size.</summary>
    public static Ground Flat(float width = 256) => new(width, (_, _) => Base);

    public static Ground Hills(Dice dice, float rise, float width = 256)
    {
        float a = dice.Range(0, Tau), b = dice.Range(0, Tau);
        return new(width, (x, y) =>
            Base + rise * (1 + 0.8f * Sin(x / 19 + a) * Cos(y / 23 + b) + 0.2f * Sin((x + y) / 9 + b)));
    }

    public Vector3 Middle => new(Size / 2f, Size / 2f, Base);
    public Vector3 At(float x, float y) => new(x, y, height(x, y));
    public float Clearance(Vector3 p) => p.Z - height(p.X, p.Y);
    public bool Contains(Vector3 p) => p.X >= 0 && p.X < Size && p.Y >= 0 && p.Y < Size;
    public Vector3 Anywhere(Dice dice) => At(dice.Range(8, Size - 8), dice.Range(8, Size - 8));
}
