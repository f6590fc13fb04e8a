using System.Reflection;
using System.Runtime.CompilerServices;
using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;
using static Heft.Tests.Server;

namespace Heft.Tests;

static class AllRegions
{
    public static void ARegionThatNamesAnotherEngineIsWarned() =>
        Expect.That(Console().Contains("Test runs on Heft, and not on \"ubODE\""));

    /// <summary>
    /// The shim may have been compiled against another OpenSim, whose members need not be this one's.
    /// </summary>
    public static void AllThatTheShimCallsIsInThisHost()
    {
        const BindingFlags Own = BindingFlags.DeclaredOnly | BindingFlags.Public | BindingFlags.NonPublic
            | BindingFlags.Static | BindingFlags.Instance;
        var methods = Region.PhysicsScene.GetType().Assembly.GetTypes()
            .SelectMany(type => type.GetMembers(Own).OfType<MethodBase>())
            .Where(method => method.GetMethodBody() != null && !method.ContainsGenericParameters).ToList();
        Expect.That(methods.Count > 500);
        foreach (MethodBase method in methods) RuntimeHelpers.PrepareMethod(method.MethodHandle);
    }
}

/// <summary>The process runs an old engine, and only the region in the east asks for Heft.</summary>
static class OneRegion
{
    public static void OnlyThatRegionIsSwitchedAndItsUnusedSceneIsClosed()
    {
        string old = Region.PhysicsScene.EngineType;
        Expect.Equal(Neighbour.PhysicsScene.EngineType, "Heft");
        Expect.That(Console().Contains($"Closed the unused scene of {old} in East"));
        Expect.That(Command("heft status").Contains($"It runs on {old}"));
    }
}

static class FromUbOde
{
    public static void TheCheckListsWhatDiffersAndNothingElse()
    {
        Expect.That(Command("heft check").Contains("between ubODE and Heft: 0 of"));

        StartScript(Rez("Asker", Models.Box(), new(10, 240, 40), Vector3.One), "Asks");
        Rez("Mirrored",
            Models.FromAsset(Store(AssetType.Mesh, Models.Step(false)), SculptType.Mesh | SculptType.Mirror),
            new(20, 240, 40), new(4));
        Wear("Old jet pack", new(0, 0, 50));
        Wear("Hat", Vector3.Zero);
        string report = Command("heft check");
        Expect.That(report.Contains(": 3 of") && !report.Contains("Hat") && !report.Contains("floats"), report);
        Expect.That(report.Contains("= ubODE.\n    \"Asker\" at <10.0, 240.0, 40.0>, owned by Test Owner"), report);
        Expect.That(report.Contains("AttachmentForces = false.\n    \"Old jet pack\" at <30.0, 240.0,"), report);
        Expect.That(report.Contains("in the way.\n    \"Mirrored\""), report);
        Wait(22);
        Expect.Equal(Region.PhysicsScene.RaycastWorld(new(19, 240, 45), -Vector3.UnitZ, 9, 1).Count, 0);

        Region.Config.Configs["Heft"].Set("AttachmentForces", "no");
        Region.Config.Configs["Heft"].Set("ReportedEngineType", "ubODE");
        Expect.That(Command("heft check").Contains(": 1 of")
            && Command("heft check Havok").Contains("Use `heft check`"));

        SceneObjectGroup dog = Rez("Dog", Models.Box(), new(40, 240, 40), Vector3.One);
        dog.RootPart.AddScript("Own", """
            integer VERTICAL = 1; // integer HORIZONTAL
            llPursue(key whom, list how) { }
            default { touch(integer n) { llEvade(NULL_KEY, [CHARACTER_RADIUS]); } }
            """);
        Expect.That(Command("heft check").Contains("in script \"Own\": llPursue, VERTICAL"));
    }

    static void Wear(string name, Vector3 force)
    {
        UUID wearer = Region.RequestModuleInterface<INPCModule>().CreateNPC(
            "Test", "Wearer", new(30, force.Z > 0 ? 240 : 245, 23), UUID.Zero, true, Region, new AvatarAppearance());
        SceneObjectGroup thing = Rez(name, Models.Box(), new(30, 230, 40), new(0.2f));
        thing.SetOwnerId(wearer);
        Expect.That(Region.AttachmentsModule.AttachObject(
            Region.GetScenePresence(wearer), thing, (uint)AttachmentPoint.Chest, true, false, true));
        thing.RootPart.SetForce(force);
    }
}

static class FromBulletSim
{
    const float Base = 30;

    /// <summary>Shapes of 4 m, all of type convex. Each but the rock has room in its middle or its east.</summary>
    static (string Name, PrimitiveBaseShape Shape)[] Builds() =>
    [
        ("Visual", Models.FromAsset(Store(AssetType.Mesh, Models.VisualStep()))),
        ("Hulls", Models.FromAsset(Store(AssetType.Mesh, Models.Step(asHulls: true)))),
        ("Triangles", Models.FromAsset(Store(AssetType.Mesh, Models.Step(asHulls: false)))),
        ("Well", Models.Classic(ProfileShape.Square, Extrusion.Straight, shape => shape.ProfileHollow = 45_000)),
        ("Rock", Models.FromAsset(Store(AssetType.Mesh, Models.Mesh([new(-0.5f), new(0.5f)], Models.Physics.None)))),
    ];

    public static void TheCheckListsWhatWouldBeSolidUntilContentIsSet()
    {
        Build(Region, 100);
        Rez("Lost", Models.FromAsset(UUID.Random()), new(20, 120, Base), Vector3.One);
        Rez("Boat", Models.Box(), new(30, 120, Base), Vector3.One).RootPart.SetVehicleType((int)Vehicle.TYPE_BOAT);
        string report = Command("heft check");
        string[] listed = ["Visual", "Hulls", "Triangles", "Well", "Lost", "Boat"];
        Expect.That(report.Contains("BulletSim and Heft: 6 of 7") && listed.All(report.Contains), report);
        Expect.That(report.Contains("Remedy: set Content = BulletSim")
            && report.Contains("the asset is missing"), report);

        Region.Config.Configs["Heft"].Set("Content", "BulletSim");
        Expect.That(Command("heft check").Contains(": 2 of 7"));
    }

    public static void WithContentSetThingsLandWhereTheyDoOnBulletSim()
    {
        Expect.That(((IPhysicsParameters)Neighbour.PhysicsScene).SetPhysicsParameter("Content", "BulletSim", 0));
        SceneObjectGroup[][] builds = [Build(Region, 150), Build(Neighbour, 150)];
        Wait(55);
        SceneObjectGroup[][] crates = [.. builds.Select(row => row.Select(DropOn).ToArray())];
        Wait(66);
        // BulletSim keeps a margin of 4 cm round its shapes.
        foreach (var (onBulletSim, onHeft) in crates[0].Zip(crates[1]))
            Expect.Near(onHeft.AbsolutePosition.Z, onBulletSim.AbsolutePosition.Z, 0.06, onHeft.Name);
        Expect.Near(crates[1][0].AbsolutePosition.Z, Base + 0.25, 0.02);
    }

    static SceneObjectGroup[] Build(Scene region, float y) => [.. Builds().Select((build, index) =>
    {
        SceneObjectGroup thing = region.Rez(build.Name, build.Shape, new(20 + 10 * index, y, Base), new(4));
        thing.RootPart.PhysicsShapeType = (byte)PhysShapeType.convex;
        return thing;
    })];

    static SceneObjectGroup DropOn(SceneObjectGroup build)
    {
        SceneObjectGroup crate = build.Scene.Rez($"the crate on {build.Name}", Models.Box(),
            build.AbsolutePosition + new Vector3(1, 0, 2.5f), new(0.5f));
        crate.RootPart.Restitution = 0;
        crate.ScriptSetPhysicsStatus(true);
        return crate;
    }
}
