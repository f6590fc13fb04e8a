namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>Fits the work budget to the machine, from the time that heavy frames take. The gate guards it.</summary>
sealed class Governor
{
    /// <summary>The budget's share of a frame, while nothing waits. The host needs some of the time too.</summary>
    const double FreeShare = 0.4;
    /// <summary>The same while nearly all waits. Loads then run in bursts, of three or four frames' budgets.</summary>
    const double OverloadedShare = 0.2;
    /// <summary>A frame with less of its budget used says more about the host than about the work.</summary>
    const double LeastUse = 0.25;
    /// <summary>A slower frame is believed at once, and a faster one by this share: a load's next phase may be slow.</summary>
    const double Smoothing = 0.05;
    /// <summary>Each change is a recorded edit, so smaller ones than this share are not made.</summary>
    const double LeastChange = 0.1;
    /// <summary>Work in a tick. A machine that is starved of time must still let a heap come apart.</summary>
    const double LeastBudget = 100_000;

    double secondsPerUnit;
    uint fitted = uint.MaxValue;

    /// <summary>The budget of a tick, under a ceiling. Zero stays zero, which is no limit.</summary>
    public uint Budget(uint ceiling) => Math.Min(ceiling, fitted);

    /// <summary>Takes note of a step, and says whether the budget has changed.</summary>
    public bool Measure(uint ceiling, ulong work, uint ticks, double dilation, double seconds, double frameSeconds)
    {
        uint before = Budget(ceiling);
        if (before == 0 || work <= LeastUse * before * ticks) return false;
        double weight = seconds / work > secondsPerUnit ? 1 : Smoothing;
        secondsPerUnit += weight * (seconds / work - secondsPerUnit);
        double share = double.Lerp(OverloadedShare, FreeShare, dilation);
        double wanted = Math.Clamp(share * frameSeconds / ticks / secondsPerUnit, LeastBudget, uint.MaxValue);
        if (Math.Abs(wanted - fitted) > LeastChange * fitted) fitted = (uint)wanted;
        return Budget(ceiling) != before;
    }
}
