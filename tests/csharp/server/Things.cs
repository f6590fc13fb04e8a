using System.Text;
using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;

namespace Heft.Tests;

/// <summary>Puts prims, scripts and assets into a region, in the name of its estate's owner.</summary>
static class Things
{
    public static UUID Owner(this Scene region) => region.RegionInfo.EstateSettings.EstateOwner;

    public static SceneObjectGroup Rez(this Scene region, string name, PrimitiveBaseShape shape, Vector3 position,
        Vector3 size, Quaternion? rotation = null)
    {
        shape.Scale = size;
        var thing = new SceneObjectGroup(region.Owner(), position, rotation ?? Quaternion.Identity, shape);
        // A mesh is convex, as after an upload.
        (thing.Name, thing.RootPart.PhysicsShapeType) = (name, thing.RootPart.DefaultPhysicsShapeType());
        region.AddNewSceneObject(thing, attachToBackup: false);
        return thing;
    }

    public static UUID Store(this Scene region, AssetType type, byte[] data)
    {
        var asset = new AssetBase(UUID.Random(), "test", (sbyte)type, region.Owner().ToString()) { Data = data };
        region.AssetService.Store(asset);
        return asset.FullID;
    }

    /// <returns>The compiler's errors, or nothing.</returns>
    public static string AddScript(this SceneObjectPart prim, string name, string source)
    {
        const uint Full = (uint)OpenSim.Framework.PermissionMask.All;
        Scene region = prim.ParentGroup.Scene;
        var item = new TaskInventoryItem
        {
            ItemID = UUID.Random(), Name = name, OwnerID = prim.OwnerID, CreatorID = region.Owner(),
            AssetID = region.Store(AssetType.LSLText, Encoding.UTF8.GetBytes(source)),
            Type = (int)AssetType.LSLText, InvType = (int)InventoryType.LSL,
            BasePermissions = Full, CurrentPermissions = Full, NextPermissions = Full,
        };
        prim.Inventory.AddInventoryItem(item, allowedDrop: false);
        var errors = prim.Inventory.CreateScriptInstanceEr(item.ItemID, 0, false, region.DefaultScriptEngine, 0);
        prim.ParentGroup.ResumeScripts();
        return string.Join("; ", errors.ToArray());
    }
}
