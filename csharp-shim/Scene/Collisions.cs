namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>Hands each frame's touch events to the actors concerned, and keeps the list of those with news.</summary>
sealed class Collisions(ActorTable actors)
{
    readonly List<Touches> listed = [];

    public void Renew(Touches touches)
    {
        touches.Renew();
        List(touches);
    }

    /// <summary>
    /// Takes in a step's events, and puts the sets that are to be reported in <paramref name="outbox"/>.
    /// </summary>
    public void Read(in HeftArray events, List<Touches> outbox)
    {
        for (int i = 0; i < events.Count; i++)
        {
            ref readonly HeftTouch touch = ref events.At<HeftTouch>(i);
            Tell(touch, touch.a, touch.b, 1);
            Tell(touch, touch.b, touch.a, -1);
        }
        outbox.Clear();
        foreach (Touches touches in listed)
        {
            touches.IsListed = !touches.IsQuiet;
            if (!touches.IsListed) continue;
            touches.Prepare();
            outbox.Add(touches);
        }
        if (outbox.Count == listed.Count) return;
        listed.Clear();
        listed.AddRange(outbox);
    }

    void Tell(in HeftTouch touch, in HeftBodyPart own, in HeftBodyPart other, float side)
    {
        if (actors[own.user_data] is not { TracksTouches: true } actor) return;
        // What passes through a volume detector is not told of it.
        if (other.sensor != 0 && own.sensor == 0) return;
        Touches touches = actor.Touches ??= new Touches(actor);
        uint id = (uint)(other.user_data >> 32);
        if (touch.began == 0) touches.End(id);
        else touches.Begin(id, ContactOf(touch, side));
        List(touches);
    }

    static ContactPoint ContactOf(in HeftTouch touch, float side) =>
        new(touch.point, (Vector3)touch.normal * side, 0, feet: false) { RelativeSpeed = -touch.approach_speed };

    void List(Touches touches)
    {
        if (touches.IsListed) return;
        touches.IsListed = true;
        listed.Add(touches);
    }
}
