namespace Heft.Tests.Rig;

/// <summary>A full region in which nothing happens: static prims on hills, and avatars standing about.</summary>
sealed class Idle() : SpeedScene("idle", 33, 550)
{
    readonly List<Vector3> spots = [], decks = [];
    readonly List<Prim> prims = [];
    Vector3[]? settled;
    float drift;

    protected override Ground MakeGround() => Ground.Hills(Dice, 3);

    protected override void Build()
    {
        for (int i = 0; i < 4; i++) spots.Add(Ground.Anywhere(Dice));
        var scenery = new Scenery(Dice);
        int count = Scaled(15_000), deckEvery = Math.Max(1, count / 36);
        while (prims.Count < count)
        {
            // Some prims, spread through the load order, are decks in the open, to be stood on and probed.
            if (prims.Count % deckEvery == 0)
            {
                decks.Add(Ground.Middle + GridPlace(decks.Count, 81, 26) + Up(Scenery.Top + Dice.Range(10, 20)));
                prims.Add(Region.AddStatic(decks.Count % 2 == 0
                    ? Shape.Box : Shape.Cylinder, new Vector3(4, 4, 1), decks[^1] - Up(0.5f)));
                continue;
            }
            Vector3 spot = Ground.Anywhere(Dice);
            if (spots.All(s => Distance(s, spot) > 5)) prims.Add(scenery.Add(Region, spot));
        }
        spots.AddRange(decks.Take(4).Select(deck => deck + new Vector3(1.1f, 0.37f, 0)));
        spots.ForEach(spot => Region.AddAvatar(spot));
    }

    protected override void Observe(int frame)
    {
        if (frame < WarmUp) return;
        settled ??= Region.Avatars.Select(a => a.Position).ToArray();
        for (int i = 0; i < settled.Length; i++) drift = Max(drift, Distance(Region.Avatars[i].Position, settled[i]));
    }

    protected override void Judge()
    {
        AtMost("avatar drift", drift, 0.25, "m");
        AtMost("feet off the floor", Region.Avatars.Zip(spots).Worst(p => Abs(p.First.Feet.Z - p.Second.Z)), 0.25, "m");
        AtMost("static prims moved", prims.Count(p => !(Distance(p.Actor.Position, p.Position) < 0.001f)), 0);
        AtLeast("decks that hold a probe", PercentThatHold(decks), 100, "%");
    }
}
