using OpenMetaverse.StructuredData;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>The numbers of BulletSim's <c>PHYS_LINKSET_TYPE_</c> constants.</summary>
enum LinksetType { Constraint, Compound, Manual }

/// <summary>
/// What the extended-physics script calls have set on one prim. The host stores none of it, so it is kept in the
/// prim's <see cref="Attributes"/>.
/// </summary>
sealed class Joints
{
    const string StoreName = "Joints";

    /// <summary>
    /// On a root. Unless it is compound, children with links that are not fixed get bodies of their own.
    /// </summary>
    public LinksetType LinksetType = LinksetType.Compound;
    public bool NeverSleeps;
    /// <summary>On a root: its limits against the world, from where it was last put.</summary>
    public Freedom[]? Locks;

    /// <summary>On a child.</summary>
    public Link? Link;
    public bool IsJointed;

    /// <summary>To the root for a child, and to the world for a root.</summary>
    public HeftJoint Handle;

    /// <summary>The library has dropped the joint along with one of its bodies.</summary>
    public void Forget() => Handle = default;

    public OSDMap Store()
    {
        var map = new OSDMap { [nameof(LinksetType)] = (int)LinksetType, [nameof(NeverSleeps)] = NeverSleeps };
        if (Locks != null) map[nameof(Locks)] = Freedom.Store(Locks);
        if (Link != null) map[nameof(Link)] = Link.Store();
        return map;
    }

    public static void Write(SceneObjectPart part, OSDMap store) => Attributes.Write(part, StoreName, store);

    public static Joints? Read(SceneObjectPart part)
    {
        if (Attributes.Read(part, StoreName) is not { } map) return null;
        var type = (LinksetType)map[nameof(LinksetType)].AsInteger();
        return new()
        {
            LinksetType = Enum.IsDefined(type) ? type : LinksetType.Compound,
            NeverSleeps = map[nameof(NeverSleeps)].AsBoolean(),
            Locks = map[nameof(Locks)] is OSDArray locks ? Freedom.Restore(locks) : null,
            Link = map[nameof(Link)] is OSDMap link ? Link.Restore(link) : null,
        };
    }
}
