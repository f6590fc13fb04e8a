using OpenMetaverse;

namespace Heft.Tests.InWorld;

/// <summary>A region's place on the grid, and its terrain. The water is at 20 m.</summary>
sealed record Land(string Name, int GridX, int Size, float Ground = 21, float Foot = 0, float East = 0, float North = 0)
{
    public float HeightAt(int x, int y) => Ground + East * Math.Max(0, x - Foot) + North * y;

    /// <summary>Its section of <c>Regions.ini</c>.</summary>
    public string Section(int port) => $"""
        [{Name}]
        RegionUUID = {UUID.Random()}
        Location = {GridX},1000
        SizeX = {Size}
        SizeY = {Size}
        InternalAddress = 127.0.0.1
        InternalPort = {port}
        ExternalHostName = 127.0.0.1
        AllowAlternatePorts = false
        ResolveAddress = false

        """;
}

/// <summary>What a case asks for with <c>// site: NAME</c>: a region, any neighbours, and plots in the first.</summary>
sealed record Site(Land[] Lands, (int X, int Y)[] Plots)
{
    static readonly Land east = new("East", 1051, 512);

    public static readonly Dictionary<string, Site> ByName = new()
    {
        ["field"] = new([new("Field", 1000, 768)],
            [.. from y in Steps(32, 750, 48) from x in Steps(40, 700, 104) select (x, y)]),
        ["hill"] = new([new("Hill", 1010, 256, Foot: 64, East: MathF.Tan(float.DegreesToRadians(20)))], Lanes(64)),
        ["sea"] = new([new("Sea", 1020, 256, Ground: 5)], [.. Steps(48, 256, 56).Select(y => (64, y))]),
        ["dig"] = new([new("Dig", 1030, 256)], Lanes(64)),
        ["wide"] = new([new("Wide", 1040, 512, East: 0.02f, North: 0.04f)], [(400, 300), (400, 360), (400, 420)]),
        ["border"] = new([new("West", 1050, 256), east], Lanes(236)),
        ["edge"] = new([east], Lanes(492)),
    };

    static (int, int)[] Lanes(int x) => [.. Steps(32, 256, 32).Select(y => (x, y))];

    static IEnumerable<int> Steps(int first, int end, int step)
    {
        for (int value = first; value < end; value += step) yield return value;
    }
}
