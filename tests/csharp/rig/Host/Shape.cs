using OpenSim.Framework;

namespace Heft.Tests.Rig;

/// <summary>Prim types. Those after Cylinder need a mesher. Holes run along Z, but along X in a torus.</summary>
enum Shape { Box, Sphere, Cylinder, Prism, HollowBox, Pipe, CutBox, CutCylinder, Torus }

static class ShapeParameters
{
    /// <summary>The hole of a hollow box or pipe, as a share of its width.</summary>
    public const float Hollow = 0.6f;

    public static PrimitiveBaseShape Describe(this Shape shape, Vector3 size)
    {
        const int Whole = 50000; // the unit of cuts and hollows
        return new PrimitiveBaseShape
        {
            PCode = (byte)OpenMetaverse.PCode.Prim,
            Scale = size,
            ProfileShape = shape switch
            {
                Shape.Box or Shape.HollowBox or Shape.CutBox => ProfileShape.Square,
                Shape.Sphere => ProfileShape.HalfCircle,
                Shape.Prism => ProfileShape.EquilateralTriangle,
                _ => ProfileShape.Circle,
            },
            PathCurve = (byte)(shape is Shape.Sphere or Shape.Torus ? Extrusion.Curve1 : Extrusion.Straight),
            PathScaleX = 100,
            PathScaleY = (byte)(shape == Shape.Torus ? 175 : 100), // a tube a quarter as wide as the torus
            ProfileHollow = (ushort)(shape is Shape.HollowBox or Shape.Pipe ? Round(Hollow * Whole) : 0),
            ProfileEnd = (ushort)(shape is Shape.CutBox or Shape.CutCylinder ? Whole / 4 : 0),
        };
    }
}
