namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// Reads the lists of <c>physChangeLinkParams</c> and <c>physAxisLock</c>, before which the host puts two actors.
/// </summary>
sealed class JointList(object[] items) : ScriptList(items, 2)
{
    enum LinkCode
    {
        PlaceInRoot = 14401, TurnInRoot, PlaceInChild, TurnInChild, LinearLow, LinearHigh, AngularLow, AngularHigh,
        UseFrameOffset, Motor, MotorSpeed, MotorForce, Cfm, Erp, Iterations, Spring, Damping, Stiffness, Type,
        UseFrameA, Rest,
    }

    enum LockCode
    {
        LockLinear = 14700, LockLinearX, LimitLinearZ = 14706, LockAngular, LockAngularX, LimitAngularZ = 14713,
        UnlockLinear, UnlockLinearX, UnlockAngular = 14718, UnlockAngularX, Unlock = 14722,
    }

    public void ReadInto(Link link)
    {
        while (HasMore)
        {
            switch (Choice<LinkCode>())
            {
                case LinkCode.Type: link.Type = Choice<LinkType>(); break;
                case LinkCode.PlaceInRoot: link.PlaceInRoot = Vector(); break;
                case LinkCode.TurnInRoot: link.TurnInRoot = Rotation(); break;
                case LinkCode.PlaceInChild: link.PlaceInChild = Vector(); break;
                case LinkCode.TurnInChild: link.TurnInChild = Rotation(); break;
                case LinkCode.LinearLow: Spread(0, (i, value) => link.Axes[i].Low = value); break;
                case LinkCode.LinearHigh: Spread(0, (i, value) => link.Axes[i].High = value); break;
                case LinkCode.AngularLow: Spread(3, (i, value) => link.Axes[i].Low = value); break;
                case LinkCode.AngularHigh: Spread(3, (i, value) => link.Axes[i].High = value); break;
                case LinkCode.Motor: link.HasMotor = Number() != 0; break;
                case LinkCode.MotorSpeed: link.MotorSpeed = Number(); break;
                case LinkCode.MotorForce: link.MotorForce = Number(); break;
                case LinkCode.Spring: ForAxes((i, value) => link.Axes[i].HasSpring = value != 0); break;
                case LinkCode.Damping: ForAxes((i, value) => link.Axes[i].Damping = value); break;
                case LinkCode.Stiffness: ForAxes((i, value) => link.Axes[i].Stiffness = value); break;
                case LinkCode.Rest:
                    Spread(0, (i, value) => link.Axes[i].Rest = value);
                    Spread(3, (i, value) => link.Axes[i].Rest = value);
                    break;
                // The rest tune Bullet's solver.
                default: Number(); break;
            }
        }
    }

    public void ReadInto(Freedom[] locks)
    {
        while (HasMore)
        {
            switch ((LockCode)Integer())
            {
                case LockCode.LockLinear: locks.AsSpan(0, 3).Fill(new()); break;
                case LockCode.LockAngular: locks.AsSpan(3, 3).Fill(new()); break;
                case LockCode.UnlockLinear: locks.AsSpan(0, 3).Fill(Freedom.Free); break;
                case LockCode.UnlockAngular: locks.AsSpan(3, 3).Fill(Freedom.Free); break;
                case LockCode.Unlock: Array.Fill(locks, Freedom.Free); break;
                case var code and >= LockCode.LockLinearX and <= LockCode.LimitLinearZ:
                    LockOrLimit(locks, code - LockCode.LockLinearX);
                    break;
                case var code and >= LockCode.LockAngularX and <= LockCode.LimitAngularZ:
                    LockOrLimit(locks, 6 + (code - LockCode.LockAngularX));
                    break;
                case var code and >= LockCode.UnlockLinearX and < LockCode.UnlockAngular:
                    locks[code - LockCode.UnlockLinearX] = Freedom.Free;
                    break;
                case var code and >= LockCode.UnlockAngularX and < LockCode.Unlock:
                    locks[3 + (code - LockCode.UnlockAngularX)] = Freedom.Free;
                    break;
                default: throw Expected("a known code");
            }
        }
    }

    /// <summary>Each axis has a code that locks it, and next one that takes two limits.</summary>
    void LockOrLimit(Freedom[] locks, int rank) =>
        locks[rank / 2] = rank % 2 == 0 ? new() : new() { Low = Number(), High = Number() };

    void Spread(int first, Action<int, float> set)
    {
        Vector3 values = Vector();
        for (int i = 0; i < 3; i++) set(first + i, i == 0 ? values.X : i == 1 ? values.Y : values.Z);
    }

    void ForAxes(Action<int, float> set)
    {
        var (first, end) = Integer() switch
        {
            -1 => (0, 6),
            -2 => (0, 3),
            -3 => (3, 6),
            var one and >= 0 and < 6 => (one, one + 1),
            _ => throw Expected("an axis"),
        };
        float value = Number();
        for (int i = first; i < end; i++) set(i, value);
    }
}
