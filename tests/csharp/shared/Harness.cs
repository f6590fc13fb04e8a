using System.Reflection;
using System.Runtime.CompilerServices;

namespace Heft.Tests;

/// <summary>Runs tests without NuGet: every public static method of the given classes is one.</summary>
static class Harness
{
    /// <returns>How many failed.</returns>
    public static int Run(TextWriter output, params Type[] classes) => Run(output,
        from type in classes
        from method in type.GetMethods(BindingFlags.Public | BindingFlags.Static)
        select ($"{type.Name}.{method.Name}", method.CreateDelegate<Action>()));

    /// <returns>How many failed.</returns>
    public static int Run(TextWriter output, IEnumerable<(string Name, Action Body)> tests)
    {
        int passed = 0, failed = 0;
        foreach (var (name, body) in tests)
        {
            try
            {
                body();
                passed++;
            }
            catch (Exception problem)
            {
                output.WriteLine($"FAILED {name}: {(problem is Disappointment ? problem.Message : problem)}");
                failed++;
            }
        }
        output.WriteLine($"{passed} passed, {failed} failed");
        return failed;
    }
}

sealed class Disappointment(string message) : Exception(message);

static class Expect
{
    public static void That(
        bool holds, [CallerArgumentExpression(nameof(holds))] string what = "", [CallerLineNumber] int line = 0)
    {
        if (!holds) throw new Disappointment($"line {line}: {what}");
    }

    public static void Equal<T>(T value, T expected, [CallerArgumentExpression(nameof(value))] string what = "",
        [CallerLineNumber] int line = 0) =>
        That(Equals(value, expected), $"{what} is {value}, not {expected}", line);

    public static void Near(double value, double expected, double tolerance,
        [CallerArgumentExpression(nameof(value))] string what = "", [CallerLineNumber] int line = 0) =>
        That(Math.Abs(value - expected) <= tolerance, $"{what} is {value}, not {expected} within {tolerance}", line);
}
