namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>The static <c>Normalize</c> methods differ between hosts, so a call to one binds the shim to one.</summary>
static class Normalizing
{
    public static Vector3 Normalized(this Vector3 vector)
    {
        vector.Normalize();
        return vector;
    }

    public static Quaternion Normalized(this Quaternion rotation)
    {
        rotation.Normalize();
        return rotation;
    }
}
