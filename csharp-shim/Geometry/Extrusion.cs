using OpenSim.Framework;
using Path = OpenSim.Framework.Extrusion;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>A classic prim: a profile swept along a path, in the host's own packed units.</summary>
readonly record struct Extrusion(
    ProfileShape Profile, HollowShape HollowShape, ushort Hollow, ushort ProfileBegin, ushort ProfileEnd,
    byte Curve, ushort PathBegin, ushort PathEnd, byte ScaleX, byte ScaleY, byte ShearX, byte ShearY,
    sbyte TwistBegin, sbyte TwistEnd, sbyte TaperX, sbyte TaperY, sbyte RadiusOffset, sbyte Skew, byte Revolutions)
{
    /// <summary>The unit of cuts and hollows.</summary>
    const float Share = 2e-5f;
    const float QuarterPi = MathF.PI / 4;

    public static Extrusion Of(PrimitiveBaseShape s) => new(
        s.ProfileShape, s.ProfileHollow == 0 ? HollowShape.Same : s.HollowShape, s.ProfileHollow, s.ProfileBegin,
        s.ProfileEnd,
        s.PathCurve, s.PathBegin, s.PathEnd, s.PathScaleX, s.PathScaleY, s.PathShearX, s.PathShearY,
        s.PathTwistBegin, s.PathTwist, s.PathTaperX, s.PathTaperY, s.PathRadiusOffset, s.PathSkew, s.PathRevolutions);

    public PrimitiveBaseShape ToShape() => new()
    {
        ProfileShape = Profile, HollowShape = HollowShape, ProfileHollow = Hollow, ProfileBegin = ProfileBegin,
        ProfileEnd = ProfileEnd,
        PathCurve = Curve, PathBegin = PathBegin, PathEnd = PathEnd, PathScaleX = ScaleX, PathScaleY = ScaleY,
        PathShearX = ShearX, PathShearY = ShearY, PathTwistBegin = TwistBegin, PathTwist = TwistEnd,
        PathTaperX = TaperX, PathTaperY = TaperY, PathRadiusOffset = RadiusOffset, PathSkew = Skew,
        PathRevolutions = Revolutions,
    };

    public bool IsStraight => Curve is (byte)Path.Straight or (byte)Path.Flexible;

    public bool IsBall => Profile == ProfileShape.HalfCircle && Curve == (byte)Path.Curve1;

    /// <summary>Neither cut, hollowed, twisted, tapered nor sheared.</summary>
    public bool IsPlain => IsWhole && (PathBegin | PathEnd | ShearX | ShearY) == 0 && (TaperX, TaperY) == (0, 0)
        && (ScaleX, ScaleY) == (100, 100);

    /// <summary>Whether it is its own convex hull. A round side that tapers unevenly is not.</summary>
    public bool HasNoDents => IsStraight && IsWhole && (Profile == ProfileShape.Square || ScaleX == ScaleY);

    bool IsWhole => (Hollow | ProfileBegin | ProfileEnd) == 0 && (TwistBegin, TwistEnd) == (0, 0);

    /// <summary>
    /// The share of its box that ubODE counts as a prim's volume. It is rough, and applies to meshes and sculpts too,
    /// but scripts are tuned to the masses that it gives.
    /// </summary>
    public float Fill =>
        SweptFill * TaperFill * (1 - (PathBegin + PathEnd) * Share) * (1 - (ProfileBegin + ProfileEnd) * Share);

    float SweptFill
    {
        get
        {
            float hollow = Hollow * Share, hole = HoleArea * hollow * hollow;
            if (IsBall) return MathF.PI / 6 * (1 - hole * hollow);
            if (Profile is not (ProfileShape.Square or ProfileShape.Circle or ProfileShape.EquilateralTriangle))
                return 1;
            float area = Profile switch
            {
                ProfileShape.Square => 1,
                ProfileShape.Circle => QuarterPi,
                _ => 0.32475953f,
            };
            if (Curve == (byte)Path.Straight) return area * (1 - hole);
            if (Curve != (byte)Path.Curve1) return 1;
            float inner = 1 - 0.02f * (200 - ScaleY), ring = 0.01f * (200 - ScaleX) * (1 - inner * inner);
            return area * ring * (Profile == ProfileShape.EquilateralTriangle ? 1 : QuarterPi) * (1 - hole * hollow);
        }
    }

    /// <summary>The area of a full-size hollow, as a share of the profile's.</summary>
    float HoleArea => (Profile, HollowShape) switch
    {
        (ProfileShape.Square, HollowShape.Circle) => QuarterPi,
        (ProfileShape.Square, HollowShape.Triangle) => 0.25f,
        (ProfileShape.Circle, HollowShape.Square) => 1.299224f,
        (ProfileShape.Circle, HollowShape.Triangle) => 2 / MathF.PI,
        (ProfileShape.HalfCircle, HollowShape.Square) => 0.909f,
        (ProfileShape.EquilateralTriangle, HollowShape.Square) => 1.5391357f,
        (ProfileShape.EquilateralTriangle, HollowShape.Circle) => 0.6046f,
        (ProfileShape.EquilateralTriangle, _) => 0.25f,
        _ => 1,
    };

    /// <summary>The mean cross-section along a path over which each width shrinks evenly.</summary>
    float TaperFill
    {
        get
        {
            float x = 0.01f * Math.Abs(IsStraight ? ScaleX - 100 : TaperX);
            float y = 0.01f * Math.Abs(IsStraight ? ScaleY - 100 : TaperY);
            return 1 - (x + y) / 2 + x * y / 3;
        }
    }
}
