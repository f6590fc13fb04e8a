namespace Heft.Tests.Rig;

/// <summary>
/// Static prims as builders leave them: mostly boxes, many of them copies, up to 15 m above the ground.
/// </summary>
sealed class Scenery
{
    public const float Top = 20;
    static readonly Shape[] Meshed =
        [Shape.Prism, Shape.HollowBox, Shape.Pipe, Shape.CutBox, Shape.CutCylinder, Shape.Torus];
    readonly (Shape Shape, Vector3 Size)[] stock;
    readonly Dice dice;

    /// <summary>Plain scenery has only boxes, spheres and cylinders.</summary>
    public Scenery(Dice dice, bool plain = false)
    {
        this.dice = dice;
        stock = Enumerable.Range(0, 1000).Select(i =>
        {
            Vector3 size = dice.Vector(0.3f, 4);
            return (i % 10) switch
            {
                0 => (Shape.Sphere, Cube(size.X)),
                1 or 2 => (Shape.Cylinder, new Vector3(size.X, size.X, size.Z)),
                3 or 4 when !plain => (dice.Pick(Meshed), size),
                _ => (Shape.Box, size),
            };
        }).ToArray();
    }

    public Prim Add(Region region, Vector3 spot)
    {
        var (shape, size) = dice.Pick(stock);
        Quaternion rotation = dice.Below(3) == 0 ? dice.Rotation() : Yaw(dice.Range(0, Tau));
        return region.AddStatic(shape, size, spot + Up(dice.Range(0, 15)), rotation);
    }
}
