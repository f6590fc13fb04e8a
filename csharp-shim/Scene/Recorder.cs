using System.Runtime.InteropServices;
using System.Text;
using static System.FormattableString;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// Recordings and pictures of a region, with its objects' names. Each command returns what to tell the operator.
/// </summary>
sealed unsafe class Recorder(HeftScene scene)
{
    /// <summary>The user data that the running recording has names for, or null. The gate guards it.</summary>
    HashSet<ulong>? named;
    readonly HashSet<OpenMetaverse.UUID> namedOwners = [];
    string path = "";

    public string Start(string file, ulong maxBytes)
    {
        // Under the gate, so that no step runs before the names are in.
        lock (scene.Gate)
        {
            scene.Flush();
            fixed (byte* text = Utf8(file))
                if (heft_world_start_recording(scene.World, text, maxBytes) != HEFT_OK) return Library.LastError;
            (named, path) = ([], file);
            namedOwners.Clear();
            foreach (HeftActor actor in scene.Actors.All) Name(actor);
        }
        return Invariant($"Recording to {file}, up to {maxBytes / 1e6} MB. `heft record stop` ends it.");
    }

    public string Stop()
    {
        lock (scene.Gate)
        {
            if (named == null) return "Nothing is being recorded.";
            named = null;
            heft_world_stop_recording(scene.World);
            return Describe();
        }
    }

    public string Describe()
    {
        if (path == "") return "Nothing has been recorded. `heft record start` begins.";
        HeftRecordingStatus status = Status;
        string state = status.is_running != 0 ? "Recording"
            : status.problem[0] == 0 ? "Recorded"
            : $"Stopped ({Library.Text(status.problem)}) after";
        return Invariant($"{state} {status.steps} frames, {status.bytes / 1e6:F1} MB, in {path}");
    }

    public string Draw(string file)
    {
        lock (scene.Gate) scene.Flush();
        NameOwners();
        return WithLabels(labels =>
        {
            HeftFilm film = default;
            bool isWritten = heft_film_create(&film) == HEFT_OK
                && heft_world_add_to_film(scene.World, film, 0) == HEFT_OK && scene.Paths.AddTo(film) == HEFT_OK;
            fixed (byte* target = Utf8(file), title = Utf8(scene.RegionName))
            fixed (HeftLabel* first = labels)
                isWritten = isWritten && heft_film_write_page(film, target, title, first, (nuint)labels.Length) == HEFT_OK;
            string result = isWritten ? $"Wrote {file}. Open it in a browser." : Library.LastError;
            heft_film_destroy(film);
            return result;
        });
    }

    /// <summary>Writes the rolling recording.</summary>
    public string SaveRecent(string file) => WithLabels(labels =>
    {
        fixed (byte* target = Utf8(file))
        fixed (HeftLabel* first = labels)
            return heft_world_save_history(scene.World, target, first, (nuint)labels.Length) == HEFT_OK
                ? $"Its last seconds are in {file}."
                : $"Its last seconds could not be saved: {Library.LastError}";
    });

    /// <summary>This can wait on the grid, so the gate must not be held.</summary>
    public void NameOwners()
    {
        OpenMetaverse.UUID[] owners;
        lock (scene.Gate) owners = [.. scene.Actors.All.Select(OwnerOf).Distinct()];
        Array.ForEach(owners, NameOwner);
    }

    void NameOwner(OpenMetaverse.UUID owner)
    {
        if (owner.IsZero()) return;
        fixed (byte* name = Utf8(Commands.NameOf(scene.Host, owner)))
            heft_world_name_group(scene.World, PrimActor.GroupOf(owner), name);
    }

    static OpenMetaverse.UUID OwnerOf(HeftActor actor) => (actor as PrimActor)?.HostPart?.OwnerID ?? default;

    string WithLabels(Func<HeftLabel[], string> write)
    {
        HeftLabel[] labels;
        lock (scene.Gate) labels = [.. scene.Actors.All.Select(Label)];
        try
        {
            return write(labels);
        }
        finally
        {
            foreach (HeftLabel label in labels) Marshal.FreeCoTaskMem((nint)label.name);
        }
    }

    /// <summary>
    /// Names an actor that has just been flushed, and its children, if they are new to the recording.
    /// </summary>
    public void Name(HeftActor actor)
    {
        if (named == null) return;
        if (actor is PrimActor prim)
            foreach (PrimActor child in prim.Children) Name(child);
        if (OwnerOf(actor) is var owner && namedOwners.Add(owner)) Task.Run(() => NameOwner(owner));
        if (!named.Add(actor.UserData)) return;
        HeftLabel label = Label(actor);
        heft_world_label_recording(scene.World, &label, 1);
        Marshal.FreeCoTaskMem((nint)label.name);
    }

    /// <summary>After a step: logs it if the recording has stopped by itself.</summary>
    public void Watch()
    {
        if (named == null || Status.is_running != 0) return;
        named = null;
        Log.Warn($"{scene.RegionName}: {Describe()}");
    }

    /// <summary>The world is about to be replaced, and its recording is the best report of why.</summary>
    public void Abandon()
    {
        if (named != null) Log.Warn($"The recording of {scene.RegionName} in {path} ends at the fault");
        (named, path) = (null, "");
    }

    HeftRecordingStatus Status
    {
        get
        {
            HeftRecordingStatus status = default;
            heft_world_get_recording_status(scene.World, &status, (nuint)sizeof(HeftRecordingStatus));
            return status;
        }
    }

    static HeftLabel Label(HeftActor actor) => new()
    {
        user_data = actor.UserData,
        name = (byte*)Marshal.StringToCoTaskMemUTF8(actor.Title),
    };

    static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + '\0');
}
