using System.Globalization;
using System.Text.RegularExpressions;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>Reads names and values as people type them, the same under every locale.</summary>
static class TypedText
{
    /// <summary>Without a trailing comment, quotes or outer spaces.</summary>
    public static string Clean(string text)
    {
        int comment = text.Replace("//", "##").IndexOfAny([';', '#']);
        return (comment < 0 ? text : text[..comment]).Trim().Trim('"', '\'', '`', '“', '”', '„', '‘', '’').Trim();
    }

    /// <summary>In a form that ignores letter case, spaces and punctuation.</summary>
    public static string Fold(string name) => string.Concat(name.Where(char.IsLetterOrDigit)).ToLowerInvariant();

    /// <summary>With a decimal point or comma. "1,500" could mean two things, and is refused.</summary>
    public static double? Number(string text)
    {
        text = text.Replace('−', '-').Replace('–', '-').Replace("- ", "-");
        if (Regex.IsMatch(text, @"^[-+]?[1-9]\d{0,2},\d{3}$")) return null;
        bool isNumber =
            double.TryParse(text.Replace(',', '.'), NumberStyles.Float, CultureInfo.InvariantCulture, out double value);
        return isNumber && double.IsFinite(value) ? value : null;
    }

    /// <summary>With or without marks between its thousands.</summary>
    public static double? WholeNumber(string text)
    {
        if (Regex.IsMatch(text, @"^[1-9]\d{0,2}([,._'’\s]\d{3})+$"))
            text = string.Concat(text.Where(char.IsAsciiDigit));
        return Number(text) is double value && double.IsInteger(value) ? value : null;
    }

    public static bool? Switch(string text) => text.ToLowerInvariant() switch
    {
        "true" or "yes" or "on" or "1" or "enabled" => true,
        "false" or "no" or "off" or "0" or "disabled" => false,
        _ => null,
    };

    /// <summary>How many letters must be added, dropped or changed to turn one word into the other.</summary>
    public static int Distance(string a, string b)
    {
        int[] row = [.. Enumerable.Range(0, b.Length + 1)];
        foreach (char letter in a)
        {
            int diagonal = row[0]++;
            for (int i = 1; i < row.Length; i++)
                (diagonal, row[i]) =
                    (row[i], Math.Min(Math.Min(row[i], row[i - 1]) + 1, diagonal + (letter == b[i - 1] ? 0 : 1)));
        }
        return row[^1];
    }
}
