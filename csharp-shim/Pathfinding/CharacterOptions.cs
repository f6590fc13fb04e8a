using System.Collections.Immutable;
using OpenMetaverse.StructuredData;
using OpenSim.Region.Framework.Scenes;
using static OpenSim.Region.PhysicsModule.Heft.CharacterOption;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>What scripts have chosen for a character. It is kept in its root's attributes.</summary>
sealed class CharacterOptions(ImmutableDictionary<CharacterOption, float> chosen)
{
    const string StoreName = "Character", Key = "Options";

    /// <summary>Second Life's ranges and defaults.</summary>
    static (float Min, float Max, float Usual) Range(CharacterOption option) => option switch
    {
        CHARACTER_DESIRED_SPEED => (0.2f, 40, 6),
        CHARACTER_RADIUS => (0.125f, 5, 0.25f),
        CHARACTER_LENGTH => (0, 10, 0),
        CHARACTER_ORIENTATION => (0, 1, 0),
        CHARACTER_AVOIDANCE_MODE => (0, 3, 3),
        CHARACTER_TYPE => (0, 4, 4),
        TRAVERSAL_TYPE => (0, 2, 0),
        CHARACTER_MAX_ACCEL => (0.5f, 40, 20),
        CHARACTER_MAX_DECEL => (0.5f, 60, 30),
        CHARACTER_MAX_TURN_RADIUS => (0.1f, 10, 1.25f),
        CHARACTER_DESIRED_TURN_SPEED => (0.02f, 40, 6),
        CHARACTER_MAX_SPEED => (0.2f, 50, 20),
        _ => (0, 1, 1),
    };

    float this[CharacterOption option] => chosen.GetValueOrDefault(option, Range(option).Usual);

    public float Radius => this[CHARACTER_RADIUS];

    /// <summary>A character is always upright, so one that should lie is a ball.</summary>
    public float Height =>
        this[CHARACTER_ORIENTATION] != 0 ? 2 * Radius : MathF.Max(this[CHARACTER_LENGTH], 2 * Radius + 0.1f);

    public bool StaysInParcel => chosen.TryGetValue(CHARACTER_STAY_WITHIN_PARCEL, out float stays)
        ? stays != 0
        : this[CHARACTER_TYPE] != (int)CharacterType.CHARACTER_TYPE_NONE;

    /// <summary>The defaults, at this size.</summary>
    public CharacterOptions Afresh =>
        new(chosen.Where(one => one.Key is CHARACTER_RADIUS or CHARACTER_LENGTH).ToImmutableDictionary());

    public static CharacterOptions Fitting(SceneObjectGroup thing)
    {
        var corners = from part in thing.Parts
                      from corner in Enumerable.Range(0, 8)
                      let local = part.Scale * new Vector3((corner & 1) - 0.5f, (corner >> 1 & 1) - 0.5f,
                          (corner >> 2) - 0.5f)
                      select part.IsRoot ? local : part.OffsetPosition + local * part.RotationOffset;
        Vector3 size = corners.Aggregate((a, b) => Vector3.Max(a, b)) - corners.Aggregate((a, b) => Vector3.Min(a, b));
        float Within(CharacterOption option, float value) => Math.Clamp(value, Range(option).Min, Range(option).Max);
        return new(ImmutableDictionary<CharacterOption, float>.Empty
            .Add(CHARACTER_RADIUS, Within(CHARACTER_RADIUS, MathF.Min(size.X + size.Y, 2 * size.Z) / 4))
            .Add(CHARACTER_LENGTH, Within(CHARACTER_LENGTH, size.Z)));
    }

    /// <exception cref="FormatException">If the list has a mistake.</exception>
    public CharacterOptions With(object[] options)
    {
        var (list, all) = (new ScriptList(options), chosen);
        while (list.HasMore)
        {
            var option = list.Choice<CharacterOption>();
            var (min, max, _) = Range(option);
            bool isSwitch = option is CHARACTER_STAY_WITHIN_PARCEL or CHARACTER_ACCOUNT_FOR_SKIPPED_FRAMES;
            all = all.SetItem(option, isSwitch
                ? Math.Sign(MathF.Abs(list.Number()))
                : list.Number(option.ToString(), min, max));
        }
        return new(all);
    }

    public HeftAgentDef Describe(HeftAgentDef def)
    {
        var avoided = (AvoidanceMode)this[CHARACTER_AVOIDANCE_MODE];
        (def.radius, def.height, def.kind) = (Radius, Height, (uint)this[CHARACTER_TYPE]);
        (def.speed, def.max_speed) = (this[CHARACTER_DESIRED_SPEED], this[CHARACTER_MAX_SPEED]);
        (def.turn_speed, def.traversal) = (this[CHARACTER_DESIRED_TURN_SPEED], (uint)this[TRAVERSAL_TYPE]);
        (def.acceleration, def.deceleration) = (this[CHARACTER_MAX_ACCEL], this[CHARACTER_MAX_DECEL]);
        def.avoids_agents = avoided.HasFlag(AvoidanceMode.AVOID_CHARACTERS) ? 1u : 0;
        def.avoids_others = avoided.HasFlag(AvoidanceMode.AVOID_DYNAMIC_OBSTACLES) ? 1u : 0;
        return def;
    }

    public static void Write(SceneObjectPart root, CharacterOptions? options) => Attributes.Write(root, StoreName,
        options == null ? [] : new OSDMap { [Key] = Attributes.Store(options.Values) });

    IEnumerable<object> Values => chosen.SelectMany(one => new object[] { (int)one.Key, one.Value });

    public static CharacterOptions? Read(SceneObjectPart root)
    {
        if (Attributes.Read(root, StoreName) is not { Count: > 0 } map) return null;
        try
        {
            return new CharacterOptions(ImmutableDictionary<CharacterOption, float>.Empty)
                .With(Attributes.Restore(map[Key]));
        }
        catch (FormatException problem)
        {
            Log.Limited($"Ignored the stored character of \"{root.Name}\": {problem.Message}");
            return null;
        }
    }
}
