using OpenSim.Region.Framework.Interfaces;

namespace OpenSim.Region.PhysicsModule.Heft;

partial class HeftScene
{
    internal long FrameNumber => frameNumber;

    public override PhysicsActor AddAvatar(uint localID, string avName, Vector3 position, Vector3 size, float feetOffset, bool isFlying) =>
        AddAvatar(localID, avName, position, Vector3.Zero, size, isFlying);

    public override PhysicsActor AddAvatar(string avName, Vector3 position, Vector3 velocity, Vector3 size, bool isFlying) =>
        AddAvatar(0, avName, position, velocity, size, isFlying);

    public override PhysicsActor AddAvatar(uint localID, string avName, Vector3 position, Vector3 velocity, Vector3 size, bool isFlying)
    {
        uint group = Host.GetScenePresence(localID)?.ControllingClient is INPC npc ? PrimActor.GroupOf(npc.Owner) : 0;
        var avatar = new AvatarActor(this, localID, avName, position, size, isFlying) { Group = group };
        lock (Gate)
        {
            Register(avatar);
            avatar.SetMomentum(velocity);
            Enqueue(avatar);
        }
        return avatar;
    }

    public override void RemoveAvatar(PhysicsActor actor)
    {
        if (actor is not AvatarActor avatar || avatar.Scene != this) return;
        lock (Gate)
        {
            if (avatar.IsRemoved) return;
            avatar.Destroy();
            Retire(avatar);
        }
    }

    /// <returns>Zero if the click misses the prim's physical shape, so that the host places the avatar itself.</returns>
    public override int SitAvatar(
        PhysicsActor actor, Vector3 AbsolutePosition, Vector3 CameraPosition, Vector3 offset, Vector3 AvatarSize, SitAvatarCallback PhysicsSitResponse)
    {
        if (actor is not PrimActor prim || new SeatFinder(prim, CameraPosition, AvatarSize).Find(prim.Position + offset) is not { } seat) return 0;
        Quaternion intoPrim = Quaternion.Conjugate(prim.Orientation);
        PhysicsSitResponse?.Invoke((int)seat.Posture, prim.LocalID, (seat.Position - prim.Position) * intoPrim, intoPrim * seat.Facing);
        return 1;
    }

    private partial void ReadCharacters(in HeftFrame frame)
    {
        for (int i = 0; i < frame.characters.Count; i++)
        {
            ref readonly HeftCharacterUpdate update = ref frame.characters.At<HeftCharacterUpdate>(i);
            HeftActor? actor = Actors[update.user_data];
            if (actor is PrimActor prim && prim.Absorb(update)) moved.Add(prim);
            (actor as AvatarActor)?.Absorb(update.state);
        }
    }
}
