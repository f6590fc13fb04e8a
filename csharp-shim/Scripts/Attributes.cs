using OpenMetaverse.StructuredData;
using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// Heft's stores in a prim's dynamic attributes, which go with it through restarts, inventories and crossings.
/// </summary>
static class Attributes
{
    const string Namespace = "Heft";

    public static OSDMap? Read(SceneObjectPart part, string name) =>
        part.DynAttrs != null && part.DynAttrs.TryGetStore(Namespace, name, out OSDMap map) ? map : null;

    public static void Write(SceneObjectPart part, string name, OSDMap store)
    {
        (part.DynAttrs ??= new DAMap()).SetStore(Namespace, name, store);
        part.ParentGroup.HasGroupChanged = true;
    }

    /// <summary>Keeps a script's own values, so that what is read back passes the same checks as they did.</summary>
    public static OSDArray Store(IEnumerable<object> values) => new([
        .. values.Select(value => value switch
        {
            int whole => OSD.FromInteger(whole),
            Vector3 vector => new OSDArray { vector.X, vector.Y, vector.Z },
            _ => OSD.FromReal((float)value),
        }),
    ]);

    public static object[] Restore(OSD stored) =>
    [
        .. (stored as OSDArray ?? []).Select(value => value.Type switch
        {
            OSDType.Integer => value.AsInteger(),
            OSDType.Array => value.AsVector3(),
            _ => (object)(float)value.AsReal(),
        }),
    ];
}
