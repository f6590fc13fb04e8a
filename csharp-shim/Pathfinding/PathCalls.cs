using System.Collections.Concurrent;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using OpenMetaverse;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;
using OpenSim.Region.ScriptEngine.Interfaces;
using OpenSim.Region.ScriptEngine.Shared.Api.Interfaces;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// Second Life's pathfinding calls, and two of Heft's. The host passes the prim and the script first.
/// </summary>
sealed unsafe class PathCalls(Scene region)
{
    const int NpcRunning = 4, MostPoints = 1024;
    const float MostReach = 64;
    /// <summary>
    /// An owner's scripts that ask sleep this many times as long as the answers took, or they could hold all threads.
    /// </summary>
    const int RestFactor = 4;

    readonly ConcurrentDictionary<UUID, long> restsUntil = [];

    public static string[] Names =>
        [.. typeof(PathCalls).GetMethods().Select(method => method.Name)
            .Where(name => name.StartsWith("ll") || name.StartsWith("heft"))];

    HeftScene? Physics => region.PhysicsScene as HeftScene;

    public static void Register(Scene region)
    {
        if (region.RequestModuleInterface<IScriptModuleComms>() is not { } comms) return;
        comms.RegisterScriptInvocation(new PathCalls(region), Names);
        foreach (var (name, value) in PathConstants.All.Where(constant =>
            comms.LookupModConstant(constant.Name) == null))
            comms.RegisterConstant(name, value);
    }

    public void llCreateCharacter(UUID prim, UUID script, object[] options) =>
        region.Answer(prim, nameof(llCreateCharacter), part =>
        {
            SceneObjectGroup thing = part.ParentGroup;
            if (thing.IsAttachment) throw new FormatException("an attachment cannot be a character");
            CharacterOptions chosen = (GuideOf(part)?.Options.Afresh ?? CharacterOptions.Fitting(thing)).With(options);
            if (Physics == null) return;
            if (GuideOf(part) == null) Physics.Paths.CheckRoom(thing.OwnerID);
            if (!thing.UsesPhysics) thing.ScriptSetPhysicsStatus(true);
            if (thing.RootPart.PhysActor is not PrimActor { IsPhysical: true })
                throw new FormatException("the object cannot be physical");
            Become(thing.RootPart, chosen);
        });

    public void llUpdateCharacter(UUID prim, UUID script, object[] options) =>
        WithGuide(prim, (part, guide) => Become(part.ParentGroup.RootPart, guide.Options.With(options)));

    public void llDeleteCharacter(UUID prim, UUID script) => region.Answer(prim, nameof(llDeleteCharacter), part =>
    {
        if (CharacterOptions.Read(part.ParentGroup.RootPart) != null) Become(part.ParentGroup.RootPart, null);
    });

    public void llExecCharacterCmd(UUID prim, UUID script, int command, object[] options) =>
        WithGuide(prim, (_, guide) =>
        {
            var (chosen, list) = (new ScriptList([command]).Choice<CharacterCommand>(), new ScriptList(options));
            float height = chosen == CharacterCommand.CHARACTER_CMD_JUMP ? list.Number("a height", 0.1f, 2) : 0;
            list.End();
            uint stop = chosen == CharacterCommand.CHARACTER_CMD_STOP ? HEFT_TASK_STOP : HEFT_TASK_BRAKE;
            if (height > 0) ((PrimActor)guide.Actor).Jump(height);
            else Physics!.Paths.Command(guide, new(new HeftTask { type = stop }));
        });

    public void llNavigateTo(UUID prim, UUID script, Vector3 goal, object[] options) => Command(prim, () =>
    {
        uint type = Switch<NavigateOption>(options) != 0 ? HEFT_TASK_GO_STRAIGHT_TO : HEFT_TASK_GO_TO;
        return new(new HeftTask { type = type, point = Point(goal) });
    });

    public void llFleeFrom(UUID prim, UUID script, Vector3 source, float distance, object[] options) =>
        Command(prim, () =>
        {
            new ScriptList(options).End();
            if (!(distance >= 0)) throw new FormatException("the distance should not be negative");
            distance = MathF.Min(distance, 1e4f);
            return new(new HeftTask { type = HEFT_TASK_FLEE, point = Point(source), distance = distance });
        });

    public void llWanderWithin(UUID prim, UUID script, Vector3 origin, Vector3 reach, object[] options) =>
        Command(prim, () =>
        {
            if (reach is not { X: >= 1, Y: >= 1, Z: >= 1 })
                throw new FormatException("the distance should be at least 1 along each axis");
            reach = Sane.Clamped(reach, 1, 1e4f);
            var task = new HeftTask { type = HEFT_TASK_WANDER, point = Point(origin), vector = reach };
            return new(task with { pauses = Switch<WanderOption>(options) });
        });

    public void llPatrolPoints(UUID prim, UUID script, object[] points, object[] options) => Command(prim, () =>
    {
        if (points.Length is < 2 or > MostPoints)
            throw new FormatException($"there should be 2 to {MostPoints} points");
        var list = new ScriptList(points);
        return new(new HeftTask { type = HEFT_TASK_PATROL, pauses = Switch<PatrolOption>(options) },
            [.. points.Select(_ => Point(list.Vector()))]);
    });

    public void llPursue(UUID prim, UUID script, string target, object[] options) => Command(prim, () =>
    {
        var (task, list) = (new HeftTask { type = HEFT_TASK_PURSUE }, new ScriptList(options));
        while (list.HasMore)
        {
            switch (list.Choice<PursuitOption>())
            {
                case PursuitOption.PURSUIT_OFFSET: task.vector = list.Vector("an offset", 256); break;
                case PursuitOption.REQUIRE_LINE_OF_SIGHT: task.needs_sight = list.Flag() ? 1u : 0; break;
                case PursuitOption.PURSUIT_FUZZ_FACTOR: task.fuzz = list.Number("a fuzz factor", 0, 1); break;
                case PursuitOption.PURSUIT_INTERCEPT: task.intercepts = list.Flag() ? 1u : 0; break;
                case PursuitOption.PURSUIT_GOAL_TOLERANCE: task.distance = list.Number("a tolerance", 0.25f, 10); break;
            }
        }
        return new(task, Target: KeyOf(target));
    });

    public void llEvade(UUID prim, UUID script, string target, object[] options) => Command(prim, () =>
    {
        new ScriptList(options).End();
        return new(new HeftTask { type = HEFT_TASK_EVADE }, Target: KeyOf(target));
    });

    public object[] llGetStaticPath(UUID prim, UUID script, Vector3 start, Vector3 end, float radius,
        object[] options) =>
        Ask(prim, script, [(int)PathUpdate.PU_FAILURE_OTHER], [(int)PathUpdate.PU_FAILURE_NO_NAVMESH],
            (_, navigator, walker) =>
        {
            if (radius is not (>= 0.125f and <= 5)) throw new FormatException("the radius should be from 0.125 to 5");
            // Scripts give no height. This is a person's for a person's radius.
            (walker.radius, walker.height) = (radius, MathF.Min(6 * radius, MathF.Max(2, 2 * radius)));
            for (var list = new ScriptList(options); list.HasMore;)
                walker.kind = list.Integer() == (int)CharacterOption.CHARACTER_TYPE
                    ? (uint)list.Choice<CharacterType>()
                    : throw list.Expected("CHARACTER_TYPE");
            var (points, count, status) = (new HeftPosition[MostPoints], (nuint)0, 0u);
            fixed (HeftPosition* first = points)
                if (heft_navigator_find_path(navigator, &walker, Point(start), Point(end), first, MostPoints, &count,
                    &status) != HEFT_OK || count > MostPoints)
                    return [(int)PathUpdate.PU_FAILURE_OTHER];
            int code = status == HEFT_PATH_REACHED ? 0 : (int)status;
            return [.. points.Take((int)count).Select(point => (object)(Vector3)point), code];
        });

    public object[] llGetClosestNavPoint(UUID prim, UUID script, Vector3 point, object[] options) =>
        Ask(prim, script, [], [], (part, navigator, walker) =>
        {
            if (GuideOf(part)?.Options is { } own) (walker.radius, walker.height) = (own.Radius, own.Height);
            float reach = 20;
            for (var list = new ScriptList(options); list.HasMore;)
            {
                switch (list.Choice<NavPointOption>())
                {
                    case NavPointOption.GCNP_RADIUS: reach = list.Number("a radius", 0, 1e6f); break;
                    case NavPointOption.CHARACTER_TYPE: walker.kind = (uint)list.Choice<CharacterType>(); break;
                    // Nothing that moves is in the mesh.
                    case NavPointOption.GCNP_STATIC: list.Flag(); break;
                }
            }
            (HeftPosition nearest, uint found) = (default, 0);
            heft_navigator_find_nearest(navigator, &walker, Point(point), Math.Min(reach, MostReach), &nearest, &found);
            return found != 0 ? [(Vector3)nearest] : [];
        });

    public void heftSetNavigation(UUID prim, UUID script, int type, object[] costs) =>
        Ask(prim, script, [], [], (part, _, _) =>
        {
            Marks.Write(part, type, costs);
            Physics!.Paths.Survey();
            return [];
        });

    public void heftNpcNavigateTo(UUID prim, UUID script, string npc, Vector3 goal, int options) =>
        region.Answer(prim, nameof(heftNpcNavigateTo), part =>
        {
            if (!part.IsPermitted(script, "osNpcMoveToTarget", ThreatLevel.High)) return;
            if ((options & ~NpcRunning) != 0) throw new FormatException("the options should be 0 or OS_NPC_RUNNING");
            (UUID key, INPCModule? npcs) = (KeyOf(npc), region.RequestModuleInterface<INPCModule>());
            if (npcs?.IsNPC(key, region) != true || !npcs.CheckPermissions(key, part.OwnerID)
                || region.GetScenePresence(key) is not { } presence)
                throw new FormatException("that is no NPC of yours in this region");
            var order = new Order(new HeftTask { type = HEFT_TASK_GO_TO, point = Point(goal) });
            if (presence.IsSitting) presence.StandUp();
            if (presence.PhysicsActor is not AvatarActor avatar)
            {
                region.PostPathUpdate(script, PathUpdate.PU_FAILURE_NO_NAVMESH, key);
                return;
            }
            presence.Flying = false;
            var guide = new NpcGuide(avatar, presence, part.OwnerID, script, options != 0);
            avatar.Scene.Paths.Command(guide, order);
            avatar.Scene.Paths.Add(guide);
        });

    static ObjectGuide? GuideOf(SceneObjectPart part) =>
        (part.ParentGroup.RootPart.PhysActor as PrimActor)?.Guide as ObjectGuide;

    static void Become(SceneObjectPart root, CharacterOptions? options)
    {
        (root.PhysActor as PrimActor)?.BecomeCharacter(root, options);
        CharacterOptions.Write(root, options);
    }

    void WithGuide(UUID prim, Action<SceneObjectPart, ObjectGuide> answer, [CallerMemberName] string call = "") =>
        region.Answer(prim, call, part =>
        {
            if (Physics == null) part.ParentGroup.PostPathUpdate(PathUpdate.PU_FAILURE_NO_NAVMESH);
            else answer(part,
                GuideOf(part) ?? throw new FormatException("the object is no character: call llCreateCharacter first"));
        });

    void Command(UUID prim, Func<Order> read, [CallerMemberName] string call = "") =>
        WithGuide(prim, (_, guide) => Physics!.Paths.Command(guide, read()), call);

    object[] Ask(UUID prim, UUID script, object[] ifMistaken, object[] ifNoMesh,
        Func<SceneObjectPart, HeftNavigator, HeftAgentDef, object[]> ask, [CallerMemberName] string call = "")
    {
        if (Physics is not { } physics) return ifNoMesh;
        var (result, watch) = (ifMistaken, Stopwatch.StartNew());
        region.Answer(prim, call, part =>
        {
            HeftAgentDef walker = Pathfinder.WalkerFor(physics.Settings, part.OwnerID);
            result = ask(part, physics.Paths.Ready(), walker with { kind = (uint)CharacterType.CHARACTER_TYPE_NONE });
            (long now, long rest) = (Environment.TickCount64, RestFactor * watch.ElapsedMilliseconds);
            long until = restsUntil.AddOrUpdate(part.OwnerID, now + rest, (_, old) => Math.Max(old, now) + rest);
            foreach (IScriptEngine engine in region.RequestModuleInterfaces<IScriptModule>().OfType<IScriptEngine>())
                engine.SleepScript(script, 1 + (int)(until - now));
        });
        return result;
    }

    static Vector3 Point(Vector3 point) =>
        Sane.IsFinite(point) ? Sane.Place(point) : throw new FormatException("a position should be finite");

    static UUID KeyOf(string text) => UUID.TryParse(text, out UUID key) ? key : UUID.Zero;

    /// <summary>Reads a list that can only switch one thing on or off.</summary>
    static uint Switch<T>(object[] options) where T : struct, Enum
    {
        bool isOn = false;
        for (var list = new ScriptList(options); list.HasMore; isOn = list.Flag()) list.Choice<T>();
        return isOn ? 1u : 0;
    }
}
