using System.Runtime.InteropServices;
using OpenSim.Framework;

namespace OpenSim.Region.PhysicsModule.Heft;

// Physical linksets: who belongs to whom, and what they weigh together. The host never links static prims.
unsafe partial class PrimActor
{
    /// <summary>
    /// The host sends children's poses again whenever their root moves, with this much rounding error.
    /// </summary>
    const float SamePlace = 1e-3f, SameTurn = 2e-4f;

    PrimActor? Root => motion?.Root;

    /// <summary>The root, unless this child has a joint and so a body of its own.</summary>
    PrimActor? WeldedTo => motion is { Root: { } root } own && own.Joints?.IsJointed != true ? root : null;

    internal ReadOnlySpan<PrimActor> Children => CollectionsMarshal.AsSpan(motion?.Children);

    internal int PartCount => 1 + (motion?.Children?.Count ?? 0);

    public override PhysicsActor ParentActor => Root ?? this;

    public override Vector3 rootVelocity => ParentActor.Velocity;

    public override void link(PhysicsActor obj)
    {
        if (obj is not PrimActor other || other.Scene != Scene) return;
        lock (Scene.Gate)
        {
            PrimActor root = other.Root ?? other;
            if (root == this || root == Root || root.IsRemoved || IsRemoved) return;
            while (Children.Length > 0) Children[^1].Join(root);
            Join(root);
        }
    }

    public override void delink()
    {
        lock (Scene.Gate) Unlink();
    }

    void Join(PrimActor root)
    {
        Unlink();
        DestroyBody();
        DestroyCharacter();
        if (Guide != null) Scene.Paths.Dismiss(Guide);
        List<PrimActor> siblings = root.Motion.Children ??= [];
        MeasureFrom(root);
        (Motion.Index, Motion.Root) = (siblings.Count, root);
        siblings.Add(this);
        Mark(Dirty.Shape);
        Rehang();
    }

    void MeasureFrom(PrimActor root)
    {
        Quaternion back = Quaternion.Conjugate(root.rotation);
        (Motion.Offset, Motion.Turn) = ((position - root.position) * back, (back * rotation).Normalized());
        (Motion.ShapeOffset, Motion.ShapeTurn) = (Motion.Offset, Motion.Turn);
    }

    void Unlink()
    {
        if (Root is not { } root) return;
        (position, rotation, Motion.Velocity, Motion.Spin) = (Position, Orientation, Velocity, RotationalVelocity);
        List<PrimActor> siblings = root.Motion.Children!;
        (siblings[Motion.Index] = siblings[^1]).Motion.Index = Motion.Index;
        siblings.RemoveAt(siblings.Count - 1);
        DestroyBody();
        Motion.Root = null;
        if (Motion.Joints is { } joints) joints.IsJointed = false;
        Mark(Dirty.Shape);
        root.Mark(Dirty.Shape);
    }

    /// <summary>
    /// For a root that goes before its children, which stand still until they are linked or removed too.
    /// </summary>
    void ReleaseChildren()
    {
        while (Children.Length > 0)
        {
            Children[^1].isBuilding = true;
            Children[^1].Unlink();
        }
    }

    void HaltLinkset()
    {
        Motion.Halt();
        Mark(Dirty.Velocity | Dirty.Spin);
        foreach (PrimActor child in Children)
            if (child.WeldedTo == null) child.HaltLinkset();
    }

    /// <summary>
    /// Whether it is a vehicle that is not being edited. Scripts spin and steer its wheels for show, and as on ubODE
    /// that must not make it hop.
    /// </summary>
    bool IsUnderWay => isDynamic && Motion.Vehicle != null && !isSelected && !isBuilding;

    /// <summary>Takes a child's new world position or rotation as a change of its place in the linkset.</summary>
    /// <returns>False if this is no child.</returns>
    bool MoveChild(Vector3? to, Quaternion? turned)
    {
        if (Root is not { } seen) return false;
        if (isShowingSwing) return true;
        // A step may have moved the root since the host worked out this pose, so its own offsets are safer.
        var part = !seen.Stopped && HostPart is { } found && found.ParentID == seen.LocalID ? found : null;
        (Vector3? offset, Quaternion? turn) =
            (part?.OffsetPosition, part == null ? null : Sane.Unit(part.RotationOffset));
        lock (Scene.Gate)
        {
            if (Root is not { } root) return false;
            Quaternion back = Quaternion.Conjugate(root.rotation);
            Vector3 newOffset = to is { } place ? offset ?? (place - root.position) * back : Motion.Offset;
            Quaternion newTurn = turned is { } facing ? turn ?? back * facing : Motion.Turn;
            Quaternion change = Quaternion.Conjugate(Motion.Turn) * newTurn;
            bool isSame = newOffset.ApproxEquals(Motion.Offset, SamePlace)
                && new Vector3(change.X, change.Y, change.Z).ApproxZero(SameTurn);
            if (isSame || !Sane.IsFinite(newOffset)) return true;
            (Motion.Offset, Motion.Turn) = (newOffset, newTurn);
            if (WeldedTo is { IsUnderWay: true }) return true;
            (Motion.ShapeOffset, Motion.ShapeTurn) = (newOffset, newTurn);
            if (WeldedTo == null) FollowRoot();
            else Mark(Dirty.Shape);
            return true;
        }
    }

    /// <summary>
    /// The mass of this prim's body: its own and its welded children's, unless a script has set another.
    /// </summary>
    internal float BodyMass
    {
        get
        {
            if (motion?.Inertia is { } inertia) return inertia.TotalMass;
            float total = Mass;
            foreach (PrimActor child in Children)
                if (child.WeldedTo != null) total += child.Mass;
            return total;
        }
    }

    public override Vector3 CenterOfMass
    {
        get
        {
            lock (Scene.Gate)
            {
                if (isPhysical && motion!.Inertia is { } inertia) return Position + inertia.CenterOfMass * Orientation;
                Vector3 own = OwnCenter, moment = Vector3.Zero;
                float total = Mass;
                foreach (PrimActor child in Children)
                {
                    moment += (child.OwnCenter - own) * child.Mass;
                    total += child.Mass;
                }
                return own + moment / total;
            }
        }
    }

    Vector3 OwnCenter => Position + form.Measured.Center * size * Orientation;

    /// <summary>Takes principal moments and their rotation. A negative mass goes back to the shape's own.</summary>
    public override void SetInertiaData(PhysicsInertiaData inertia)
    {
        static bool IsPossible(PhysicsInertiaData data) =>
            data.TotalMass is >= MinMass and <= MaxPush && data.CenterOfMass.Length() < 1e4f
                && Sane.IsFinite(data.Inertia);

        bool clears = inertia == null || inertia.TotalMass < 0;
        if (!Accepts(clears || IsPossible(inertia!))) return;
        lock (Scene.Gate)
        {
            Motion.Inertia = clears ? null : new PhysicsInertiaData(inertia);
            Mark(Dirty.Properties);
        }
    }

    /// <summary>
    /// Gives the tensor's diagonal, and its xy, xz and yz products in place of a rotation, as the host expects.
    /// </summary>
    public override PhysicsInertiaData GetInertiaData()
    {
        if (Root is { } root) return root.GetInertiaData();
        lock (Scene.Gate)
        {
            Scene.Flush();
            HeftMassProperties mass = new() { mass = BodyMass };
            if (motion?.Inertia is { } set) mass = TensorOf(set);
            else if (body.id != 0) heft_body_get_mass(Scene.World, body, &mass);
            return new PhysicsInertiaData
            {
                TotalMass = mass.mass,
                CenterOfMass = mass.center,
                Inertia = new(mass.inertia_x.x, mass.inertia_y.y, mass.inertia_z.z),
                InertiaRotation = new(mass.inertia_x.y, mass.inertia_x.z, mass.inertia_y.z, 0),
            };
        }
    }

    static HeftMassProperties TensorOf(PhysicsInertiaData data)
    {
        var turn = data.InertiaRotation;
        Quaternion principal = Sane.Unit(new Quaternion(turn.X, turn.Y, turn.Z, turn.W)) ?? Quaternion.Identity;
        Vector3 moments = Sane.Clamped(data.Inertia, 1e-6f * data.TotalMass, MaxPush);
        Vector3 Column(Vector3 axis) => axis * Quaternion.Conjugate(principal) * moments * principal;
        return new()
        {
            mass = data.TotalMass,
            center = data.CenterOfMass,
            inertia_x = Column(Vector3.UnitX),
            inertia_y = Column(Vector3.UnitY),
            inertia_z = Column(Vector3.UnitZ),
        };
    }
}
