using System.Runtime.CompilerServices;
using OpenMetaverse;
using OpenSim.Framework;
using OpenSim.Region.Framework.Interfaces;
using OpenSim.Region.Framework.Scenes;
using OpenSim.Region.ScriptEngine.Shared.Api.Interfaces;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// The calls that Heft gives scripts. Every region has them, so that an object compiles wherever it goes, and on
/// another engine they do nothing. The host passes the prim and the script before the script's own values.
/// </summary>
sealed class ScriptCalls(Scene region)
{
    public static void Register(Scene region)
    {
        if (region.RequestModuleInterface<IScriptModuleComms>() is not { } comms) return;
        comms.RegisterScriptInvocation(new ScriptCalls(region), [
            nameof(heftGetLag), nameof(heftSetWheels), nameof(heftDrive), nameof(heftSetFloating),
                nameof(heftSetConveyor),
        ]);
    }

    /// <summary>Eight values for each cause of each of the slowest frames. <c>docs/opensim.md</c> lists them.</summary>
    public object[] heftGetLag(UUID prim, UUID script)
    {
        if (region.GetSceneObjectPart(prim) is not { } part) return [];
        // Unless the operator says otherwise, the estate's managers need no threat level.
        bool isManager = region.RegionInfo.EstateSettings.IsEstateManagerOrOwner(part.OwnerID);
        if (!part.IsPermitted(script, nameof(heftGetLag), isManager ? ThreatLevel.None : ThreatLevel.High)) return [];
        return
        [
            .. from frame in (region.PhysicsScene as HeftScene)?.SlowestFrames() ?? []
            from cause in frame.Causes.DefaultIfEmpty(new(0, "", null))
            from value in new object[]
            {
                Util.ToUnixTime(frame.At), (float)(1000 * frame.Seconds), frame.Phase, cause.Owner ?? UUID.Zero,
                cause.Key, cause.What, cause.Position, cause.Work,
            }
            select value,
        ];
    }

    public void heftSetWheels(UUID prim, UUID script, float frequency, float friction, object[] wheels) =>
        Refit(prim, old => old with { Wheels = wheels.Length == 0 ? [] : [frequency, friction, .. wheels] });

    public void heftDrive(UUID prim, UUID script, float throttle, float brake, float steering) =>
        Refit(prim, old => old with { Controls = new(throttle, brake, steering) });

    public void heftSetFloating(UUID prim, UUID script, int floats, float drag) =>
        Refit(prim, old => old with { Drag = floats != 0 ? drag : null });

    public void heftSetConveyor(UUID prim, UUID script, Vector3 velocity) =>
        Refit(prim, old => old with { Belt = velocity }, isOnRoot: false);

    void Refit(UUID prim, Func<Fittings, Fittings> change, bool isOnRoot = true, [CallerMemberName] string call = "") =>
        region.Answer(prim, call, part =>
        {
            if (isOnRoot) part = part.ParentGroup.RootPart;
            lock (this)
            {
                var actor = part.PhysActor as PrimActor;
                Fittings old = actor?.Fittings ?? Fittings.Read(part) ?? new(), fittings = change(old).Checked();
                if (fittings.Parked != old.Parked) fittings.Parked.Write(part);
                actor?.Fit(fittings);
            }
        });
}
