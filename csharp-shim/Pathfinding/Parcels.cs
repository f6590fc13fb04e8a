using OpenSim.Framework;
using OpenSim.Region.Framework.Scenes;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>A parcel, and a point in it.</summary>
readonly record struct Parcel(ILandObject Land, Vector3 Spot);

/// <summary>A region's parcels, as the library's zones.</summary>
sealed unsafe class Parcels(Scene region)
{
    const int SquareMetres = 4;

    (int, int, Vector3, Vector3)[] outlines = [];
    Dictionary<uint, Parcel> all = [];

    public void Renew(HeftNavigator navigator)
    {
        (int, int, Vector3, Vector3)[] now =
            [.. (region.LandChannel?.AllParcels() ?? []).Select(land =>
                (land.GetHashCode(), land.LandData.Area, land.LandData.AABBMin, land.LandData.AABBMax))];
        if (now.SequenceEqual(outlines)) return;
        int columns = (int)region.RegionInfo.RegionSizeX / SquareMetres,
            rows = (int)region.RegionInfo.RegionSizeY / SquareMetres;
        var (numbers, found) = (new uint[columns * rows], new Dictionary<uint, Parcel>());
        for (int at = 0; at < numbers.Length; at++)
        {
            Vector3 spot = new Vector3(at % columns + 0.5f, at / columns + 0.5f, 0) * SquareMetres;
            if (region.LandChannel?.GetLandObject(spot.X, spot.Y) is { } land)
                found.TryAdd(numbers[at] = (uint)land.LandData.LocalID, new(land, spot));
        }
        fixed (uint* first = numbers) heft_navigator_set_zones(navigator, (nuint)columns, first, (nuint)numbers.Length);
        (outlines, all) = (now, found);
    }

    public void Bar(Guide guide)
    {
        uint[] barred = [.. all.Where(parcel => !guide.MayEnter(parcel.Value)).Select(parcel => parcel.Key)];
        if (!barred.SequenceEqual(guide.Barred)) guide.Barred = barred;
    }
}
