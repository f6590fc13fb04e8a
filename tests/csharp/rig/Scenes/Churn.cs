namespace Heft.Tests.Rig;

/// <summary>
/// A busy sandbox. Each frame objects are rezzed, linked, moved, resized and deleted, amid static scenery.
/// </summary>
sealed class Churn() : SpeedScene("churn", 33, 165)
{
    const int Life = 33; // frames, as long as the warm-up
    const float Spacing = 4;

    readonly Queue<(Prim Root, float Height)> physical = [];
    readonly Queue<Prim> temporary = [];
    readonly List<(Prim Prim, Vector3 Home)> shelves = [];
    readonly List<Prim> unlinked = [];
    Scenery scenery = null!;
    Vector3 floor;
    int rezzed, resting, judged, edited;

    int PerFrame => Scaled(3); // tables, and as many single prims
    int Places => 2 * PerFrame * (Life + 1);
    int ShelfCount => Scaled(400);

    protected override Ground MakeGround() => Ground.Flat(Spacing * 1.5f * Sqrt(Math.Max(Places, ShelfCount)));

    protected override void Build()
    {
        scenery = new Scenery(Dice);
        for (int i = 0; i < Scaled(3000); i++) scenery.Add(Region, Ground.Anywhere(Dice));
        floor = Ground.Middle + Up(Scenery.Top + 5);
        for (int i = 0; i < Places; i++) Region.AddFloor(floor + GridPlace(i, Places, Spacing), Spacing);
        for (int i = 0; i < ShelfCount; i++)
        {
            Vector3 home = floor + Up(20) + GridPlace(i, ShelfCount, 1.5f * Spacing);
            shelves.Add((Region.AddStatic(i % 4 == 0 ? Shape.Cylinder : Shape.Box, new Vector3(2, 2, 0.5f), home),
                home));
        }
    }

    protected override void Drive(int frame)
    {
        // Last frame's table tops and legs are linked; until then they fall side by side.
        for (int i = 0; i < unlinked.Count; i++)
            if (i % 5 != 0) unlinked[i - i % 5].Link(unlinked[i]);
        unlinked.Clear();

        for (int i = 0; i < PerFrame; i++)
        {
            RezTable(NextPlace());
            float size = Dice.Range(0.4f, 1);
            physical.Enqueue((Region.AddPhysical(Shape.Box, Cube(size), NextPlace() + Up(size / 2 + 0.3f)), size / 2));
        }
        for (int i = 0; i < Scaled(10); i++) temporary.Enqueue(scenery.Add(Region, Ground.Anywhere(Dice)));

        for (int i = 0; i < Scaled(30); i++)
        {
            var (shelf, home) = shelves[edited++ % shelves.Count];
            if (Dice.Below(3) == 0) shelf.Resize(new Vector3(2, 2, Dice.Range(0.3f, 2)));
            else shelf.Move(home + Dice.Vector(-1, 1));
        }

        while (temporary.Count > Life * Scaled(10)) temporary.Dequeue().Delete();
        while (physical.Count > Life * 2 * PerFrame)
        {
            var (root, rest) = physical.Dequeue();
            judged++;
            if (Abs(root.Position.Z - floor.Z - rest) < 0.06f) resting++;
            root.Delete();
        }
    }

    Vector3 NextPlace() => floor + GridPlace(rezzed++ % Places, Places, Spacing);

    // The legs stand clear of the top, so only linking can hold it up.
    void RezTable(Vector3 place)
    {
        unlinked.Add(Region.AddPhysical(Shape.Box, new Vector3(1, 1, 0.2f), place + Up(1.3f)));
        physical.Enqueue((unlinked[^1], 1));
        for (int i = 0; i < 4; i++)
            unlinked.Add(Region.AddPhysical(Shape.Box, new Vector3(0.3f, 0.3f, 1),
                place + GridPlace(i, 4, 1.5f) + Up(0.8f)));
    }

    protected override void Judge()
    {
        AtLeast("at rest at the right height when deleted", 100.0 * resting / judged, 99, "%");

        Prim[] sample = shelves.Where((_, i) => i % Math.Max(1, shelves.Count / 60) == 0).Select(s => s.Prim).ToArray();
        Vector3[] tops = sample.Select(s => s.Position + Up(s.Size.Z / 2)).ToArray();
        AtLeast("edited prims that hold a probe", PercentThatHold(tops), 100, "%");
        foreach (Prim shelf in sample) shelf.Delete();
        AtMost("deleted prims that hold a probe", PercentThatHold(tops), 0, "%");
    }
}
