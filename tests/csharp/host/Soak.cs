using System.Runtime.InteropServices;
using OpenSim.Framework;
using static Heft.Tests.Region;

namespace Heft.Tests;

/// <summary>
/// A sandbox that never rests. <c>HEFT_SOAK_MINUTES</c> sets the simulated time, which is 1440 for a day.
/// </summary>
static class Soak
{
    const int FramesPerMinute = 660, WarmUpMinutes = 4;
    const double AllowedGrowthBytes = 500_000;

    static int Minutes =>
        int.TryParse(Environment.GetEnvironmentVariable("HEFT_SOAK_MINUTES"), out int minutes) ? minutes : 6;

    public static void MemoryStaysFlatUnderChurn() => Run(isSwitchedOn: true);

    public static void MemoryStaysFlatAndRaysStayRightWhilePhysicsIsSwitchedOff() => Run(isSwitchedOn: false);

    static void Run(bool isSwitchedOn)
    {
        using var region = new Region();
        var sandbox = new Sandbox(region);
        (long Managed, long Native) After(int minutes)
        {
            for (int frame = 0; frame < minutes * FramesPerMinute; frame++)
            {
                sandbox.Edit();
                if (isSwitchedOn) region.Run(Frame);
            }
            SpinWait.SpinUntil(() => region.Physics.Forms.Pending == 0);
            // This cache fills and empties in a cycle, which would hide a leak.
            lock (region.Physics.Gate) region.Physics.Forms.ForgetSizes();
            return (GC.GetTotalMemory(forceFullCollection: true), NativeBytes(region));
        }

        var (before, after) = (After(WarmUpMinutes), After(Minutes));
        Console.WriteLine(
            $"{Minutes} minutes with physics {(isSwitchedOn ? "on" : "off")}: (managed, native) bytes from {before} to {after}");
        Expect.That(after.Managed - before.Managed < AllowedGrowthBytes
            && after.Native - before.Native < AllowedGrowthBytes);
    }

    /// <summary>All that malloc has handed out, where glibc tells. Elsewhere, the world's own count.</summary>
    static unsafe long NativeBytes(Region region)
    {
        if (!NativeLibrary.TryGetExport(NativeLibrary.GetMainProgramHandle(), "mallinfo2", out nint function))
            return (long)region.Physics.Statistics.memory_bytes;
        MallocInfo info = ((delegate* unmanaged<MallocInfo>)function)();
        return (long)(info.Mapped + info.InUse);
    }

    [StructLayout(LayoutKind.Explicit, Size = 80)]
    struct MallocInfo
    {
        [FieldOffset(32)]
        public ulong Mapped;
        [FieldOffset(56)]
        public ulong InUse;
    }

    sealed class Sandbox
    {
        const int Population = 12;

        readonly Region region;
        readonly Random random = new(1);
        readonly Queue<PhysicsActor[]> things = [];
        readonly PhysicsActor shelf;
        PhysicsActor? avatar;
        int frame;

        public Sandbox(Region region)
        {
            this.region = region;
            region.Add(At(0, 0, 0.5f), new(30, 30, 1)).SubscribeEvents(50);
            shelf = region.Add(At(60, 0, 5), Vector3.One);
        }

        float Between(float low, float high) => low + (high - low) * random.NextSingle();

        public void Edit()
        {
            frame++;
            things.Enqueue(Rez(At(Between(-12, 12), Between(-12, 12), 1.6f)));
            if (things.Count > Population) Array.ForEach(things.Dequeue(), region.Physics.RemovePrim);

            (shelf.Position, shelf.Size) = (At(60, 0, Between(4, 6)), new(2, 2, Between(0.1f, 1)));
            // Edits pile up for a while, and then rays send them on for a while.
            if (frame / 300 % 2 == 0) Expect.Near(region.Below(60, 0).Pos.Z, shelf.Position.Z + shelf.Size.Z / 2, 1e-3);

            if (frame % 50 != 0) return;
            if (avatar != null) region.Physics.RemoveAvatar(avatar);
            avatar = region.Physics.AddAvatar(
                (uint)(int.MaxValue - frame), "Visitor", At(-8, 0, 2.1f), new Vector3(0.45f, 0.6f, 2.1f), 0f, false);
            avatar.SubscribeEvents(100);
            avatar.TargetVelocity = new(4, 0, 0);
        }

        PhysicsActor[] Rez(Vector3 place)
        {
            // Each of these is a shape that was never seen before.
            if (frame % 8 == 0)
                return [region.Add(place, Vector3.One, shape: Models.Classic(ProfileShape.Square, Extrusion.Straight,
                    shape => shape.ProfileHollow = (ushort)random.Next(1, 40_000)))];
            PhysicsActor root =
                region.Add(place, new(Between(0.3f, 1)), physical: true, frame % 2 == 0 ? Models.Ball() : Models.Box());
            root.SubscribeEvents(50);
            if (frame % 3 != 0) return [root];
            PhysicsActor child = region.AddCube(place + Vector3.UnitX);
            child.link(root);
            if (frame % 9 == 0) root.VehicleType = (int)Vehicle.TYPE_CAR;
            if (frame % 15 != 0) return [root, child];
            root.Extension("BulletSim.SetLinksetType", root, null, 0);
            root.Extension("BulletSim.ChangeLinkType", root, child, 4);
            return [child, root];
        }
    }
}
