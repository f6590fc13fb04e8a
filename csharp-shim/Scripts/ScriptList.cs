namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// Reads a script's values one by one. A mistake throws a <see cref="FormatException"/> that names it.
/// </summary>
class ScriptList(object[] items, int first = 0)
{
    int taken;

    public bool HasMore => first + taken < items.Length;

    public int Integer() => Take<int>("an integer");

    public bool Flag() => Integer() != 0;

    public T Choice<T>() where T : struct, Enum =>
        (T)(object)Integer() is var value && Enum.IsDefined(value)
            ? value
            : throw Expected($"a known {typeof(T).Name}");

    public float Number() => HasMore && items[first + taken] is int ? Integer()
        : Take<float>("a number") is var value && float.IsFinite(value) ? value : throw Expected("a finite number");

    public float Number(string what, float min, float max) => Number() is var value && value >= min && value <= max
        ? value
        : throw Expected(FormattableString.Invariant($"{what} from {min} to {max}"));

    public Vector3 Vector() =>
        Take<Vector3>("a vector") is var value && Sane.IsFinite(value) ? value : throw Expected("a finite vector");

    public Vector3 Vector(string what, float longest) => Vector() is var value && value.Length() <= longest
        ? value
        : throw Expected(FormattableString.Invariant($"{what} no longer than {longest}"));

    public Quaternion Rotation() => Sane.Unit(Take<Quaternion>("a rotation")) ?? Quaternion.Identity;

    public void End()
    {
        if (HasMore) throw new FormatException($"value {taken + 1} is one too many");
    }

    T Take<T>(string what) =>
        first + ++taken <= items.Length && items[first + taken - 1] is T value ? value : throw Expected(what);

    public FormatException Expected(string what) => new($"value {taken} should be {what}");
}
