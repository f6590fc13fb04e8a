using System.Reflection;
using OpenSim.Framework;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;
using OpenSim.Region.Framework.Scenes.Serialization;
using static Heft.Tests.Server;

namespace Heft.Tests;

static class Scripted
{
    public static void ADroppedBoxLandsSleepsAndHearsOfIt()
    {
        SceneObjectGroup table = Rez("Table", Models.Box(), new(30, 200, 40), new(4, 4, 1)),
            box = Rez("Box", Models.Box(), new(30, 200, 43), Vector3.One);
        StartScript(box, "Drop");
        Expect.That(Await(() => box.RootPart.Description.Contains("still")), box.RootPart.Description);
        Expect.Near(box.AbsolutePosition.Z, 41, 0.02);
        Expect.Equal(box.Velocity, Vector3.Zero);

        string console = Command("heft status") + Command("heft inspect Box");
        Command("heft record start server.heft");
        Expect.That(console.Contains("Last frame") && console.Contains("owned by Test Owner")
            && console.Contains("Touches   \"Table\""));

        table.UpdateGroupPosition(new(30, 220, 40));
        Await(() => box.RootPart.Description.Contains("end"));
        Expect.Equal(box.RootPart.Description, "start:Table still end ");
    }

    public static void AScriptedHingeSwingsAndIsKeptWithItsObject()
    {
        SceneObjectGroup pendulum = Rez("Pivot", Models.Box(), new(60, 200, 40), Vector3.One);
        pendulum.LinkToGroup(Rez("Bob", Models.Ball(), new(62, 200, 40), new(0.5f)));
        StartScript(pendulum, "Hinge");
        Expect.That(Await(() => pendulum.UsesPhysics && pendulum.RootPart.Inventory.Count == 0));
        ExpectSwing(pendulum);

        // As for a restart, a rez or a crossing. The script has deleted itself.
        Await(() => pendulum.GetLinkNumPart(2).OffsetPosition.Z > -0.6f);
        string saved = SceneObjectSerializer.ToXml2Format(pendulum);
        Region.DeleteSceneObject(pendulum, silent: false);
        SceneObjectGroup restored = SceneObjectSerializer.FromXml2Format(saved);
        restored.ResetIDs();
        Region.AddNewSceneObject(restored, attachToBackup: false);
        ExpectSwing(restored);
    }

    public static void TheEstatesOwnerSeesWhatLagsOnABoardAndAStrangerDoesNot()
    {
        Command("physics set RollingRecording 2");
        Command("physics set WorkBudget 100");
        var swarm = Enumerable.Range(0, 40).Select(n => Rez("Gnat", Models.Box(), new(100 + 2 * n, 240, 900), Vector3.One)).ToList();
        swarm.ForEach(gnat => gnat.ScriptSetPhysicsStatus(true));
        Expect.That(Await(() => Command("heft top").Contains("slowed, owned")));
        Expect.That(Command("heft record recent recent.heft").Contains("last seconds are in"));
        SceneObjectGroup board = Rez("Board", Models.Box(), new(90, 240, 30), Vector3.One),
            strangers = Rez("Board", Models.Box(), new(92, 240, 30), Vector3.One);
        strangers.SetOwnerId(OpenMetaverse.UUID.Random());
        StartScript(board, "LagBoard");
        StartScript(strangers, "LagBoard");
        Await(() => board.RootPart.Text != "" && strangers.RootPart.Text != "");
        swarm.ForEach(gnat => Region.DeleteSceneObject(gnat, silent: false));
        Command("physics set WorkBudget 500000");
        Command("physics set RollingRecording 0");
        Expect.That(board.RootPart.Text.Contains(" min ago, "), board.RootPart.Text);
        Expect.Equal(strangers.RootPart.Text, "Physics has had no slow frame.");
    }

    public static void AnOwnersNpcsShareAnAccount()
    {
        var npcs = Region.RequestModuleInterface<INPCModule>();
        uint? GroupOfNpc(OpenMetaverse.UUID owner)
        {
            var npc = npcs.CreateNPC("Test", "Walker", new(210, 30, 23), owner, true, Region, new AvatarAppearance());
            var actor = Region.GetScenePresence(npc).PhysicsActor;
            var group = actor.GetType().GetProperty("Group", BindingFlags.Instance | BindingFlags.NonPublic)?.GetValue(actor);
            npcs.DeleteNPC(npc, Region);
            return (uint?)group;
        }
        var owner = OpenMetaverse.UUID.Random();
        Expect.That(GroupOfNpc(owner) > 0);
        Expect.Equal(GroupOfNpc(owner), GroupOfNpc(owner));
        Expect.That(GroupOfNpc(owner) != GroupOfNpc(OpenMetaverse.UUID.Random()));
    }

    public static void APetsPathsAreCountedAndDrawn()
    {
        SceneObjectGroup pet = Rez("Pet", Models.Box(), new(200, 60, 23), new(0.5f));
        StartScript(pet, "Pet");
        Expect.That(Await(() => pet.Velocity.X != 0 && Command("heft top").Contains("The paths of 1 characters, owned by")));
        Command("heft view pet.html");
        Region.DeleteSceneObject(pet, silent: false);
        Expect.That(File.ReadAllText("pet.html").Contains("\"mesh\":[[["));
    }

    public static void AScriptsRaysAreChargedToItsPrimEvenIfThatIsPhantom()
    {
        SceneObjectGroup radar = Rez("Radar", Models.Box(), new(210, 90, 30), new(0.5f));
        radar.ScriptSetPhantomStatus(true);
        StartScript(radar, "Radar");
        bool isNamed = Await(() => Command("heft top").Contains("\"Radar\", owned by Test Owner"));
        Region.DeleteSceneObject(radar, silent: false);
        Expect.That(isNamed, Command("heft top"));
    }

    /// <summary>The first release saved it in mid-swing, with no script left in it.</summary>
    public static void AHingeFromTheReleasedArchiveSwings()
    {
        Command("load oar --merge --displacement <0,30,0> released.oar");
        SceneObjectGroup pendulum = Region.GetSceneObjectGroup("Released pendulum");
        Expect.That(pendulum is { PrimCount: 2, RootPart.Inventory.Count: 0 });
        ExpectSwing(pendulum);
    }

    /// <summary>Judged by the child's offset in the host, which is what viewers are sent.</summary>
    static void ExpectSwing(SceneObjectGroup pendulum)
    {
        var path = new List<Vector3>();
        for (int frame = 0; frame < 44; frame++)
        {
            Wait(1);
            path.Add(pendulum.GetLinkNumPart(2).OffsetPosition);
        }
        Expect.Near(path.Max(offset => Math.Abs(offset.Length() - 2) + Math.Abs(offset.Y)), 0, 0.03);
        Expect.That(path.Exists(offset => offset.X < -1.5f) && path.Exists(offset => offset.X > 1.5f)
            && path.Exists(offset => offset.Z < -1.9f));
        Expect.Near(pendulum.AbsolutePosition.Z, 40, 0.02);
    }
}
