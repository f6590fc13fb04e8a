using OpenMetaverse;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>An object that a script has made a character.</summary>
sealed class ObjectGuide(PrimActor prim, SceneObjectPart root, CharacterOptions options) : Guide(prim)
{
    public CharacterOptions Options = options;

    /// <summary>Where it was when it was last described.</summary>
    public Vector3 Home = prim.Position;

    public override UUID Owner => root.OwnerID;

    protected override HeftCharacter Character => prim.Character;

    protected override HeftAgentDef Describe(HeftAgentDef def) => Options.Describe(def);

    public override bool MayEnter(Parcel parcel) =>
        (!Options.StaysInParcel || parcel.Land.ContainsPoint((int)Home.X, (int)Home.Y))
        && prim.Scene.Host.Permissions.CanObjectEntry(root.ParentGroup, true, parcel.Spot);

    public override void Tell(PathUpdate news) => root.ParentGroup.PostPathUpdate(news);
}
