using System.Diagnostics;
using OpenMetaverse;

namespace OpenSim.Region.PhysicsModule.Heft;

/// <summary>
/// A region's geometry: forms shared by value, and their shapes at the sizes last asked for.
/// Callers hold the scene's gate, except where noted.
/// </summary>
sealed class FormLibrary(HeftScene scene)
{
    /// <summary>Enough that scripts which flip between shapes do not have them built again.</summary>
    const int MaxIdleForms = 256;
    /// <summary>Bodies keep their shapes alive, so this limits only how far back equal ones are noticed.</summary>
    const int MaxSizedShapes = 8192;
    /// <summary>The pause before a failed fetch is tried again doubles from about 5 s to about 10 minutes.</summary>
    const int FirstPauseFrames = 55, MostDoublings = 7;

    static readonly FairQueue workers = new(Math.Max(1, Environment.ProcessorCount / 2));

    /// <summary>The first prim to need a form pays for it.</summary>
    public readonly Timesheet<PrimActor> Costs = new("Meshing", prim => prim.HostPart);

    readonly Dictionary<FormKey, Form> forms = [];
    readonly LinkedList<Form> idle = [];
    readonly Dictionary<SizedKey, HeftShape> sized = [];
    readonly HashSet<UUID> reportedAssets = [];
    readonly PriorityQueue<(Form Form, Form.Variant Variant), long> retriesByFrame = new();
    Form? box;
    long frame;

    readonly record struct SizedKey(ulong Unit, float X, float Y, float Z);

    public int Count => forms.Count;

    /// <summary>How many shapes are being fetched or built.</summary>
    public int Pending { get; private set; }

    /// <summary>Stands in for a physical object that has no geometry yet.</summary>
    public Form.Variant Box => (box ??= Acquire(new FormKey(FormKind.Box), null)).Surface;

    /// <summary>Takes a share in a form. The gate should not be held: a classic prim is meshed here and now.</summary>
    public Form Acquire(in FormKey key, PrimActor? user)
    {
        Form? form;
        lock (scene.Gate)
        {
            if (!forms.TryGetValue(key, out form)) forms[key] = form = new Form(key);
            if (form.Users++ == 0 && form.Idle != null) idle.Remove(form.Idle);
            if (key.IsFromAsset || form.Surface.IsRequested) return form;
            form.Surface.IsRequested = true;
            Pending++;
        }
        Finish(form, form.Surface, null, user);
        return form;
    }

    public void Release(Form form, PrimActor user)
    {
        form.Surface.Waiting?.Remove(user);
        form.Solid.Waiting?.Remove(user);
        if (--form.Users > 0) return;
        idle.AddLast(form.Idle ??= new(form));
        // An asset that was missing may be there the next time.
        if (form.Surface is { IsFinal: true, IsUsable: false }) Discard(form);
        else if (idle.Count > MaxIdleForms) Discard(idle.First!.Value);
    }

    /// <summary>A variant as it is now. If it is not final it is on its way, and the prim will be told.</summary>
    public Form.Variant Get(Form form, bool solid, PrimActor user)
    {
        Form.Variant variant = solid ? form.Solid : form.Surface;
        if (variant is { IsFinal: true, FailedFetches: 0 }) return variant;
        (variant.Waiting ??= []).Add(user);
        if (!variant.IsRequested) Request(form, variant, user);
        return variant;
    }

    /// <summary>Once a frame, asks again for the assets whose pause is over.</summary>
    public void RetryFetches()
    {
        frame++;
        while (retriesByFrame.TryPeek(out _, out long due) && due <= frame)
        {
            var (form, variant) = retriesByFrame.Dequeue();
            if (!form.IsDiscarded) Request(form, variant, variant.Waiting?.FirstOrDefault());
        }
    }

    /// <summary>The shape at a size, or a null one. The handle lasts until <see cref="Trim"/>.</summary>
    public HeftShape AtSize(Form.Variant variant, Vector3 size)
    {
        if (!variant.IsUsable) return default;
        var key = new SizedKey(variant.Shape.id, size.X, size.Y, size.Z);
        if (!sized.TryGetValue(key, out HeftShape shape)) sized[key] = shape = Shapes.Scaled(variant.Shape, size);
        return shape;
    }

    public void Trim()
    {
        if (sized.Count > MaxSizedShapes) ForgetSizes();
    }

    public void Clear()
    {
        ForgetSizes();
        foreach (Form form in forms.Values) form.Discard();
        forms.Clear();
    }

    public void ForgetSizes()
    {
        foreach (HeftShape shape in sized.Values) heft_shape_destroy(shape);
        sized.Clear();
    }

    void Discard(Form form)
    {
        idle.Remove(form.Idle!);
        forms.Remove(form.Key);
        form.Discard();
    }

    void Request(Form form, Form.Variant variant, PrimActor? user)
    {
        variant.IsRequested = true;
        Pending++;
        void Queue(byte[]? asset) =>
            workers.Add(user?.HostPart?.OwnerID ?? default, () => Finish(form, variant, asset, user));
        if (!form.Key.IsFromAsset)
        {
            Queue(null);
            return;
        }
        // An asset service may answer at once, later, or by throwing, and may block first.
        ThreadPool.QueueUserWorkItem(_ =>
        {
            try
            {
                scene.RequestAssetMethod(form.Key.Asset, asset => Queue(asset?.Data));
            }
            catch (Exception)
            {
                Queue(null);
            }
        });
    }

    void Finish(Form form, Form.Variant variant, byte[]? asset, PrimActor? user)
    {
        HeftShape shape = default;
        long start = Stopwatch.GetTimestamp();
        try
        {
            bool isPieces = variant != form.Surface;
            // Cutting into pieces is slow, so a hull stands in meanwhile.
            if (isPieces && !form.IsDiscarded) Publish(form, variant, Mesher.Make(form.Key, Build.Hull, asset));
            Build build = isPieces ? Build.Pieces : form.Key.IsHull ? Build.Hull : Build.Surface;
            if (!form.IsDiscarded) shape = Mesher.Make(form.Key, build, asset);
        }
        catch (Exception problem)
        {
            Report(form.Key, user, problem.Message);
        }
        if (user != null && form.Key.Kind > FormKind.Cylinder)
            Costs.Charge(user, Stopwatch.GetElapsedTime(start), DateTime.UtcNow);
        lock (scene.Gate)
        {
            bool hasFailed = form.Key.IsFromAsset && asset is not { Length: > 0 };
            bool isNews = !hasFailed || !variant.IsFinal;
            variant.IsFinal = true;
            if (isNews) Publish(form, variant, shape);
            if (hasFailed) PlanRetry(form, variant);
            else (variant.Waiting, variant.FailedFetches) = (null, 0);
            if (--Pending == 0 && scene.IsStarting) Monitor.PulseAll(scene.Gate);
        }
    }

    void PlanRetry(Form form, Form.Variant variant)
    {
        int pause = FirstPauseFrames << Math.Min(variant.FailedFetches++, MostDoublings);
        retriesByFrame.Enqueue((form, variant), frame + pause);
    }

    void Publish(Form form, Form.Variant variant, HeftShape shape)
    {
        lock (scene.Gate)
        {
            if (shape.id != 0) variant.Replace(shape);
            if (form.IsDiscarded || scene.IsDisposed) variant.Replace(default);
            foreach (PrimActor prim in variant.Waiting ?? []) prim.OnGeometryChanged();
        }
    }

    void Report(in FormKey key, PrimActor? user, string reason)
    {
        if (!key.IsFromAsset)
        {
            Log.Limited($"No physics shape for {user}: {reason}");
            return;
        }
        lock (scene.Gate)
        {
            if (reportedAssets.Count >= MaxSizedShapes) reportedAssets.Clear();
            if (!reportedAssets.Add(key.Asset)) return;
        }
        Log.Warn($"No physics shape for {user}, from asset {key.Asset}: {reason}");
    }
}
