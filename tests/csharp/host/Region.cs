using System.Collections.Concurrent;
using Nini.Config;
using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;
using OpenSim.Region.PhysicsModule.Heft;

namespace Heft.Tests;

/// <summary>Heft's module on a real scene with no services, stepped by hand.</summary>
sealed class Region : IDisposable
{
    public const float Ground = 20, Frame = 1 / 11f;

    public readonly HeftScene Physics;
    /// <summary>Requests for assets, which a test answers when it likes.</summary>
    public readonly BlockingCollection<AssetReceivedDelegate> Requests = [];

    readonly HeftModule module = new();
    uint lastId = 100;

    public Region(Func<int, float>? heightAtX = null, string settings = "LinearDrag = 0\nAngularDrag = 0")
    {
        var scene = new Scene(new RegionInfo { RegionName = "Test", RegionSizeX = 256,
            RegionSizeY = 256 }) { Heightmap = new TerrainChannel(256, 256) };
        for (int i = 0; i < 256 * 256; i++) scene.Heightmap[i % 256, i / 256] = heightAtX?.Invoke(i % 256) ?? Ground;
        module.Initialise(Ini($"[Startup]\nphysics = Heft\n[Heft]\n{settings}"));
        module.AddRegion(scene);
        Physics = (HeftScene)scene.PhysicsScene;
        Physics.RequestAssetMethod = (_, callback) => Requests.Add(callback);
    }

    public static IConfigSource Ini(string text) => new IniConfigSource(new StringReader(text + "\n"));

    /// <summary>A place above the ground, counted from the middle of the region.</summary>
    public static Vector3 At(float x, float y, float z) => new(128 + x, 128 + y, Ground + z);

    public PhysicsActor Add(Vector3 position, Vector3 size, bool physical = false, PrimitiveBaseShape? shape = null,
        PhysShapeType type = PhysShapeType.prim)
    {
        PhysicsActor prim = Physics.AddPrimShape(
            "Thing", shape ?? Models.Box(), position, size, Quaternion.Identity, physical, false, (byte)type, ++lastId);
        (prim.Restitution, prim.Building) = (0, false);
        return prim;
    }

    /// <summary>A physical cube of 1 m, which weighs 10.</summary>
    public PhysicsActor AddCube(Vector3 position) => Add(position, Vector3.One, physical: true);

    public void Run(float seconds, Action? eachFrame = null)
    {
        for (int i = 0; i < MathF.Round(seconds / Frame); i++)
        {
            Physics.Simulate(Frame);
            eachFrame?.Invoke();
        }
    }

    /// <summary>Answers the next request, and waits until its shape is built.</summary>
    public void Deliver(byte[]? data)
    {
        Expect.That(Requests.TryTake(out var callback, 10_000));
        int pending = Physics.Forms.Pending;
        callback!(data == null
            ? null
            : new AssetBase(UUID.Random(), "mesh", (sbyte)AssetType.Mesh, "") { Data = data });
        Expect.That(SpinWait.SpinUntil(() => Physics.Forms.Pending < pending, 10_000));
    }

    public ContactResult Below(float x, float y) =>
        ((List<ContactResult>)Physics.RaycastWorld(
            At(x, y, 50), -Vector3.UnitZ, 100, 1, RayFilterFlags.All | RayFilterFlags.BackFaceCull))[0];

    /// <summary>Subscribes, and collects the ids of each report.</summary>
    public static List<uint[]> Listen(PhysicsActor actor)
    {
        var reports = new List<uint[]>();
        actor.OnCollisionUpdate += update => reports.Add([.. ((CollisionEventUpdate)update).m_objCollisionList.Keys]);
        actor.SubscribeEvents(50);
        return reports;
    }

    public void Dispose()
    {
        module.Close();
        Physics.Dispose();
    }
}
