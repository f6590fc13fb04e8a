namespace Heft.Tests.Rig;

/// <summary>A stress check. Its limits come from physics and hold for any engine.</summary>
abstract class Check(string name) : Trial(name)
{
    public override string Kind => "check";
    public override double Timeout => 60;

    protected abstract void Measure();

    /// <summary>The real setting, or with --easy a gentle one that shows the check can be passed.</summary>
    protected T Pick<T>(T real, T easy) => Options.Easy ? easy : real;

    protected override Result Run()
    {
        Measure();
        return Verdict("pass", "fail");
    }

    protected static void Start(Region region)
    {
        region.Start();
        Meter.AwaitQuiet();
    }

    protected static Prim Dull(Shape shape, Vector3 size, Vector3 at, Quaternion? rotation = null) =>
        new(shape, size, at, rotation) { Physical = true, Restitution = 0 };
}
