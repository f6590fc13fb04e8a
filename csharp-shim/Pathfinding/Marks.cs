using OpenMetaverse.StructuredData;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>The numbers of the host's <c>OPT_</c> constants.</summary>
enum PathfindingType { Walkable = 3, StaticObstacle, MaterialVolume, ExclusionVolume }

/// <summary>
/// The prims that scripts have marked, as the library's volumes. A mark is kept in its prim's attributes.
/// </summary>
sealed unsafe class Marks(HeftScene scene)
{
    const string StoreName = "Navigation", Key = "Costs";
    const int MostOfAnOwner = 500, Most = 4096;
    const float Barred = -1, MostCost = 1000;

    readonly Dictionary<uint, (Vector3, Quaternion, Vector3, OSDMap)> sent = [];

    /// <summary>One cost for all types of character, or one for each of A to D.</summary>
    static float[] Read(object[] values)
    {
        if (values.Length is not (1 or 4)) throw new FormatException("there should be one cost, or four");
        var (list, costs) = (new ScriptList(values), Enumerable.Repeat(1f, (int)HEFT_WALKER_KINDS).ToArray());
        for (int type = 0; list.HasMore; type++)
            costs[type] = list.Number() switch
            {
                Barred => float.PositiveInfinity,
                >= 1 and <= MostCost and var cost => cost,
                _ => throw list.Expected($"a cost from 1 to {MostCost}, or {Barred}"),
            };
        if (values.Length == 1) Array.Fill(costs, costs[0]);
        return costs;
    }

    /// <exception cref="FormatException">If a value is wrong, or there are too many marks.</exception>
    public static void Write(SceneObjectPart part, int type, object[] costs)
    {
        if (new ScriptList([type]).Choice<PathfindingType>() is PathfindingType.StaticObstacle
            or PathfindingType.ExclusionVolume)
            costs = costs.Length == 0
                ? [Barred]
                : throw new FormatException("an obstacle or an exclusion volume has no costs");
        if (costs.Length > 0 || type == (int)PathfindingType.MaterialVolume)
        {
            Read(costs);
            var others = Marked(part.ParentGroup.Scene).Where(other => other.Part != part).ToList();
            if (others.Count >= Most || others.Count(other => other.Part.OwnerID == part.OwnerID) >= MostOfAnOwner)
                throw new FormatException($"a region has at most {Most} marked prims, and an owner {MostOfAnOwner}");
        }
        Attributes.Write(part, StoreName, costs.Length == 0 ? [] : new OSDMap { [Key] = Attributes.Store(costs) });
    }

    static IEnumerable<(SceneObjectPart Part, OSDMap Store)> Marked(Scene region) =>
        from thing in region.GetSceneObjectGroups()
        where !thing.IsAttachment && !thing.IsDeleted
        from part in thing.Parts
        where part.DynAttrs != null
        let store = Attributes.Read(part, StoreName)
        where store is { Count: > 0 }
        select (part, store);

    /// <summary>The host tells physics nothing of phantom prims, so all prims are looked at.</summary>
    public void Renew(HeftNavigator navigator)
    {
        var marked = Marked(scene.Host).GroupBy(mark => mark.Part.OwnerID)
            .SelectMany(owned => owned.Take(MostOfAnOwner)).Take(Most).ToList();
        foreach (uint gone in sent.Keys.Except(marked.Select(mark => mark.Part.LocalId)).ToList())
        {
            sent.Remove(gone);
            heft_navigator_set_volume(navigator, gone, default, null, null);
        }
        foreach (var (part, store) in marked)
        {
            var now = (part.GetWorldPosition(), part.GetWorldRotation(), part.Scale, store);
            if (sent.TryGetValue(part.LocalId, out var old) && old.Equals(now)) continue;
            sent[part.LocalId] = now;
            try
            {
                Send(navigator, part, HeftPose.Of(now.Item1, now.Item2), Read(Attributes.Restore(store[Key])));
            }
            catch (FormatException problem)
            {
                Log.Limited($"Ignored the stored mark of \"{part.Name}\": {problem.Message}");
            }
        }
    }

    /// <summary>A prim that has no static body of its own counts as its box.</summary>
    void Send(HeftNavigator navigator, SceneObjectPart part, HeftPose pose, float[] costs)
    {
        HeftShape shape;
        lock (scene.Gate) scene.Flush();
        if (part.PhysActor is not PrimActor { IsPhysical: false } prim
            || heft_body_get_shape(scene.World, prim.Body, &shape) != HEFT_OK)
            if (heft_shape_box(Sane.Clamped(part.Scale / 2, 0.001f, 1024), &shape) != HEFT_OK) return;
        fixed (float* first = costs) heft_navigator_set_volume(navigator, part.LocalId, shape, &pose, first);
        heft_shape_destroy(shape);
    }
}
