using System.Globalization;
using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;
using static Heft.Tests.Server;

namespace Heft.Tests;

// A gallery is built, surveyed and saved under ubODE. Heft loads the archive and must find the same.

static class OnUbOde
{
    public static void AGalleryIsSurveyedAndSaved()
    {
        Expect.Equal(Region.PhysicsScene.EngineType, "ubODE");
        Gallery.Build();
        File.WriteAllLines(Gallery.SurveyFile,
            Gallery.Survey().Select(row => FormattableString.Invariant($"{row.What}\t{row.Value}")));
        bool isSaved = false;
        Region.EventManager.OnOarFileSaved += (_, _) => isSaved = true;
        MainConsole.Instance.RunCommand("save oar gallery.oar");
        Expect.That(Await(() => isSaved));
    }
}

static class OnHeft
{
    public static void TheGalleryHasTheSameSurfacesAndMasses()
    {
        MainConsole.Instance.RunCommand("load oar gallery.oar");
        var expected = File.ReadLines(Gallery.SurveyFile).Select(line => line.Split('\t'))
            .ToDictionary(row => row[0], row => float.Parse(row[1], CultureInfo.InvariantCulture));
        var survey = Gallery.Survey();
        Expect.That(survey.Count == expected.Count && survey.Count > 500);
        var differences = survey
            .Where(row => !(Math.Abs(row.Value - expected[row.What]) <= (row.What.EndsWith("mass")
                ? 1e-3 * row.Value
                : 0.01)))
            .Select(row => $"{row.What} is {row.Value}, not {expected[row.What]}");
        Expect.Equal(string.Join("\n  ", differences), "", "what differs");
    }
}

static class Gallery
{
    public const string SurveyFile = "survey.txt";
    const int RaysPerPrim = 24;

    public static void Build()
    {
        (string Name, Action<PrimitiveBaseShape> Apply)[] changes =
        [
            ("cut", shape => (shape.ProfileBegin, shape.PathEnd) = (9000, 5000)),
            ("hollow", shape => (shape.ProfileHollow, shape.HollowShape, shape.ProfileEnd) = (25_000,
                HollowShape.Square, 8000)),
            ("twisted", shape => (shape.PathTwistBegin, shape.PathTwist) = (-15, 25)),
            ("tapered", shape => (shape.PathScaleX, shape.PathTaperY, shape.PathShearY) = (140, 30, 20)),
        ];
        List<(string, PrimitiveBaseShape)> shapes =
        [
            .. from profile in new[]
            {
                ProfileShape.Square,
                ProfileShape.Circle,
                ProfileShape.EquilateralTriangle,
                ProfileShape.HalfCircle,
            }
               from path in new[] { Extrusion.Straight, Extrusion.Curve1 }
               where profile != ProfileShape.HalfCircle || path == Extrusion.Curve1
               from change in changes
               select ($"{change.Name} {profile} {path}", Models.Classic(profile, path, change.Apply)),
            ("box", Models.Box()),
            ("ellipsoid", Models.Ball()),
            ("mesh", Models.FromAsset(Store(AssetType.Mesh, Models.Step(asHulls: false)))),
            ("hulls", Models.FromAsset(Store(AssetType.Mesh, Models.Step(asHulls: true)))),
            ("convex mesh", Models.FromAsset(Store(AssetType.Mesh, Models.Step(asHulls: true)))),
            .. from flags in new[] { SculptType.None, SculptType.Mirror, SculptType.Invert }
               select ($"sculpt {(int)flags}",
                   Models.FromAsset(Store(AssetType.Texture, Vase()), SculptType.Cylinder | flags)),
        ];
        foreach (var (index, (name, shape)) in shapes.Select((entry, index) => (index, entry)))
        {
            var thing = Rez(name, shape, new(20 + index % 8 * 20, 20 + index / 8 * 20, 40), new(2, 3, 4),
                Quaternion.CreateFromAxisAngle(1, 2, 3, index));
            thing.RootPart.PhysicsShapeType =
                (byte)(name.StartsWith("convex") ? PhysShapeType.convex : PhysShapeType.prim);
        }
    }

    /// <summary>It stands off centre, so that a mirror shows.</summary>
    static byte[] Vase() => Models.Turned(
        [new(0.25f, 0, 0.5f), new(0.38f, 0, 0.25f), new(0.15f, 0, -0.25f), new(0.25f, 0, -0.5f)], new(0.1f, 0.05f, 0));

    /// <summary>Each prim's mass, and the distances at which rays from all round hit it.</summary>
    public static List<(string What, float Value)> Survey()
    {
        Wait(55);
        SceneObjectGroup[] things = [.. Region.GetSceneObjectGroups()];
        // ubODE answers each ray in its next frame, so they are cast together.
        var rays = (from thing in things from ray in Enumerable.Range(0, RaysPerPrim)
            select (What: $"{thing.Name} ray {ray}", Distance: Cast(thing, ray))).ToList();
        return [.. things.Select(thing => ($"{thing.Name} mass", thing.GetMass())),
            .. rays.Select(ray => (ray.What, ray.Distance.Result))];
    }

    static Task<float> Cast(SceneObjectGroup thing, int seed)
    {
        var random = new Random(seed);
        Vector3 Any() => new(2 * random.NextSingle() - 1, 2 * random.NextSingle() - 1, 2 * random.NextSingle() - 1);
        Vector3 direction = Vector3.Normalize(Any());
        var answer = new TaskCompletionSource<float>();
        Region.PhysicsScene.RaycastWorld(thing.AbsolutePosition + Any() - direction * 6, direction, 12,
            (hit, _, _, distance, _) => answer.SetResult(hit ? distance : -1));
        return answer.Task;
    }
}
