namespace Heft.Tests.Rig;

/// <summary>
/// Seeded chance. Draws must never depend on what an engine did, so that all engines get the same input.
/// </summary>
sealed class Dice(int seed)
{
    readonly Random random = new(seed);

    public int Below(int n) => random.Next(n);
    public T Pick<T>(IReadOnlyList<T> items) => items[Below(items.Count)];
    public float Range(float low, float high) => low + (high - low) * random.NextSingle();
    public float Spread(float half) => Range(-half, half);
    public Vector3 Vector(float low, float high) => new(Range(low, high), Range(low, high), Range(low, high));
    public Quaternion Rotation() => Quaternion.CreateFromAxisAngle(Direction(), Range(0, Tau));

    public Vector3 Direction()
    {
        float z = Spread(1), angle = Range(0, Tau), r = Sqrt(1 - z * z);
        return new Vector3(r * Cos(angle), r * Sin(angle), z);
    }
}
