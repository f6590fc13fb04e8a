using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;
using static Heft.Tests.Server;
using Keys = OpenMetaverse.AgentManager.ControlFlags;

namespace Heft.Tests;

/// <summary>NPCs cannot cross a border, so these tests log in. The region in the east is always on Heft.</summary>
static class Crossings
{
    const float Border = 256;
    const int East = 1, West = -1;
    const Keys Walk = Keys.AGENT_CONTROL_AT_POS | Keys.AGENT_CONTROL_FAST_AT;

    public static void AVisitorWalksAcrossABorderAndBack()
    {
        using Viewer viewer = LogIn("Walker", new(Border - 8, 30, 1.2f));
        float standing = Find(viewer)!.AbsolutePosition.Z;
        foreach (int way in new[] { East, West })
        {
            if (way == West) Turn(viewer);
            // Every 10 m the host sends neighbours a position, which misplaces one who is crossing just then.
            foreach (var (position, velocity) in Follow(viewer, Walk, way, beyond: 7))
            {
                Expect.Near(position.Z, standing, 0.02);
                Expect.Near(position.Y, 30, 0.02);
                if (way * (position.X - Border) > 2) Expect.Near(velocity.X, way * 3.2, 0.1);
            }
        }
    }

    public static void AVisitorRidesAcrossABorderAndBack()
    {
        using Viewer viewer = LogIn("Rider", new(Border - 30, 53, 1.2f));
        SceneObjectGroup car = Rez("Car", Models.Box(), new(Border - 30, 50, Ground + 0.3f), new(3, 2, 0.5f));
        car.RootPart.SitTargetPosition = Vector3.UnitZ;
        viewer.SitOn(car.UUID);
        Expect.That(Await(() => Find(viewer)!.IsSatOnObject));
        StartScript(car, "Car");
        foreach (int way in new[] { East, West })
        {
            foreach (var (position, _) in Follow(viewer, Keys.NONE, way, beyond: 20))
                Expect.Near(position.Y, 50, 0.05);
            SceneObjectGroup arrived = Find(viewer)!.ParentPart.ParentGroup;
            Expect.Near(arrived.Velocity.X, way * 8, 0.4);
            Expect.Near(arrived.AbsolutePosition.Z, Ground + 0.25, 0.02);
        }
    }

    static void Turn(Viewer viewer)
    {
        viewer.Hold(Keys.NONE, MathF.PI);
        Wait(11);
    }

    static float Ground => Region.GetGroundHeight(Border - 1, 30);

    static Viewer LogIn(string name, Vector3 aboveGround)
    {
        MainConsole.Instance.RunCommand($"create user Test {name} unused test@example.invalid {UUID.Random()} Default");
        var viewer = new Viewer("Test", name, "unused");
        Expect.That(Await(() => Find(viewer)?.PhysicsActor != null));
        Expect.That(Await(() => Neighbour.GetScenePresence(viewer.Agent) != null));
        Find(viewer)!.Teleport(aboveGround + Vector3.UnitZ * Ground);
        Wait(33);
        return viewer;
    }

    static ScenePresence? Find(Viewer viewer) => new[] { Region, Neighbour }
        .Select(region => region.GetScenePresence(viewer.Agent))
        .FirstOrDefault(presence => presence is { IsChildAgent: false, IsInTransit: false });

    /// <summary>A visitor's way, counted from the first region, until it is some metres across.</summary>
    static List<(Vector3 Position, Vector3 Velocity)> Follow(Viewer viewer, Keys keys, int way, float beyond)
    {
        var path = new List<(Vector3 Position, Vector3 Velocity)>();
        Expect.That(Await(() =>
        {
            viewer.Hold(keys, way == East ? 0 : MathF.PI);
            if (Find(viewer) is not { } visitor) return false;
            Vector3 corner = new(visitor.Scene == Neighbour ? Border : 0, 0, 0);
            path.Add((corner + visitor.AbsolutePosition, visitor.Velocity));
            return way * (path[^1].Position.X - Border) > beyond;
        }));
        return path;
    }
}
