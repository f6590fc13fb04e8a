using OpenSim.Region.Framework.Scenes;
using static System.FormattableString;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>Some objects' work. Its owner is named only for a reader, since that can wait on the grid.</summary>
readonly record struct Cause(
    float Work, string What, OpenMetaverse.UUID? Owner, OpenMetaverse.UUID Key = default, Vector3 Position = default)
{
    public string Describe(Scene region) =>
        Invariant($"{Work,8:F0}  {What}{(Owner is { } owner ? Commands.OwnedBy(region, owner) : "")}");
}
