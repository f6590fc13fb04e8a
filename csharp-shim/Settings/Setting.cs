using System.Globalization;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>One key of the <c>[Heft]</c> section, which the console can read and set too.</summary>
abstract class Setting(string name, string meaning, string expected)
{
    public string Name => name;

    public string Meaning => meaning;

    /// <summary>The value as one would type it.</summary>
    public abstract string Text { get; }

    /// <returns>Null, or why the value was refused.</returns>
    public string? Set(string typed) =>
        TrySet(TypedText.Clean(typed)) ? null : $"{name} = \"{typed}\" is not {expected}. Using {name} = \"{Text}\".";

    protected abstract bool TrySet(string text);
}

sealed class NumberSetting(string name, float initial, float min, float max, string meaning)
    : Setting(name, meaning, string.Create(CultureInfo.InvariantCulture, $"a number from {min} to {max}"))
{
    float? chosen;

    /// <summary>The default, where that depends on another setting.</summary>
    public Func<float?>? Implied { private get; set; }

    public bool IsChosen => chosen != null;

    public float Value => chosen ?? Implied?.Invoke() ?? initial;

    public override string Text => Value.ToString(CultureInfo.InvariantCulture);

    protected override bool TrySet(string text)
    {
        if (TypedText.Number(text) is not double number || (float)number < min || (float)number > max) return false;
        chosen = (float)number;
        return true;
    }
}

sealed class CountSetting(string name, uint initial, uint min, uint max, string meaning)
    : Setting(name, meaning, $"a whole number from {min} to {max}")
{
    public uint Value { get; private set; } = initial;

    public bool IsChosen { get; private set; }

    public override string Text => Value.ToString(CultureInfo.InvariantCulture);

    protected override bool TrySet(string text)
    {
        if (TypedText.WholeNumber(text) is not double number || number < min || number > max) return false;
        (Value, IsChosen) = ((uint)number, true);
        return true;
    }
}

sealed class SwitchSetting(string name, bool initial, string meaning) : Setting(name, meaning, "true or false")
{
    public bool Value { get; private set; } = initial;

    public override string Text => Value ? "true" : "false";

    protected override bool TrySet(string text)
    {
        if (TypedText.Switch(text) is not bool value) return false;
        Value = value;
        return true;
    }
}

/// <summary>One of a few words, the first being the default.</summary>
sealed class ChoiceSetting(string name, string[] choices, string meaning)
    : Setting(name, meaning, string.Join(" or ", choices))
{
    public string Value { get; private set; } = choices[0];

    public override string Text => Value;

    protected override bool TrySet(string text)
    {
        if (Array.Find(choices, choice => TypedText.Fold(choice) == TypedText.Fold(text)) is not string value)
            return false;
        Value = value;
        return true;
    }
}
