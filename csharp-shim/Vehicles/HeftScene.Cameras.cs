namespace OpenSim.Region.PhysicsModule.Heft;

// The host does not announce camera moves, so vehicles that are steered by mouselook are asked before each frame.
partial class HeftScene
{
    /// <summary>Replaced under the gate, and read without it.</summary>
    volatile PrimActor[] mouselookVehicles = [];

    internal void WatchCamera(PrimActor vehicle)
    {
        if (Array.IndexOf(mouselookVehicles, vehicle) < 0) mouselookVehicles = [.. mouselookVehicles, vehicle];
    }

    internal void UnwatchCamera(PrimActor vehicle) => mouselookVehicles = Array.FindAll(mouselookVehicles, other => other != vehicle);

    void ReadCameras()
    {
        foreach (PrimActor vehicle in mouselookVehicles)
        {
            try
            {
                vehicle.ReadCamera();
            }
            catch (Exception problem)
            {
                Log.Limited($"Could not read the camera of {vehicle}: {problem}");
            }
        }
    }
}
