namespace OpenSim.Region.PhysicsModule.Heft.Native;

// Between the library's value types and OpenSim's.

partial struct HeftVec3
{
    public static implicit operator HeftVec3(Vector3 v) => new() { x = v.X, y = v.Y, z = v.Z };

    public static implicit operator Vector3(HeftVec3 v) => new(v.x, v.y, v.z);
}

partial struct HeftPosition
{
    public static implicit operator HeftPosition(Vector3 v) => new() { x = v.X, y = v.Y, z = v.Z };

    public static implicit operator Vector3(HeftPosition v) => new((float)v.x, (float)v.y, (float)v.z);
}

partial struct HeftQuat
{
    public static implicit operator HeftQuat(Quaternion q) => new() { x = q.X, y = q.Y, z = q.Z, w = q.W };

    public static implicit operator Quaternion(HeftQuat q) => new(q.x, q.y, q.z, q.w);
}

partial struct HeftPose
{
    public static HeftPose Of(Vector3 position, Quaternion rotation) =>
        new() { position = position, rotation = rotation };
}
