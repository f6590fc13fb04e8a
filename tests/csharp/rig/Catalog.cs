namespace Heft.Tests.Rig;

/// <summary>Every scene and check, in the order in which they run.</summary>
static class Catalog
{
    public static List<Trial> All() =>
    [
        new Idle(),
        new Pile("pile", Shape.Box, Shape.Sphere, Shape.Cylinder),
        new Pile("pile-plain", Shape.Box, Shape.Sphere), // ubODE at its best: it meshes cylinders
        new Pyramid(), new Crowd(), new Concave(), new Rays(), new Churn(), new Traffic(),

        .. from target in Enum.GetValues<Tunnel.Target>()
        from speed in new[] { 50, 200 }
        select new Tunnel(target, speed),
        .. from body in new[] { Shape.Box, Shape.Sphere }
        from floor in Enum.GetValues<Seam.Floor>()
        select new Seam(body, floor),
        new TallStack(), new HeavyStack(),
        new Far("far-high", 256, 4000), new Far("far-var", 4096, 30),
        new Tiny(), new Huge(), new Overlap(), new Overload(),
        .. Enum.GetValues<Loads.Load>().Select(load => new Loads(load)),
        .. Enum.GetValues<BadInput.Topic>().Select(topic => new BadInput(topic)),
        new Threads(), new Restart(),
    ];
}
