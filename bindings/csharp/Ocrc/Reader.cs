namespace Ocrc;

/// <summary>Reads text with an OCR plan from <c>ocrc compile</c>.</summary>
public sealed unsafe class Reader : Engine
{
    private static readonly ReadOptions Defaults = new();

    public Reader(string planPath, EngineOptions? options = null)
        : base(planPath ?? throw new ArgumentNullException(nameof(planPath)), [], options, readsText: true) { }

    /// <summary>The plan is copied.</summary>
    public Reader(ReadOnlySpan<byte> plan, EngineOptions? options = null)
        : base(null, plan, options, readsText: true) { }

    /// <summary>Finds and reads the text of a page. The pixels are not copied.</summary>
    public Page Read(ReadOnlySpan<byte> pixels, ImageLayout layout, ReadOptions? options = null)
    {
        fixed (byte* first = pixels)
        {
            return Call([layout.With(first, pixels.Length)], options ?? Defaults, asLines: false);
        }
    }

    /// <summary>Reads each crop as one upright line, in one batch. Line i belongs to crop i.</summary>
    public IReadOnlyList<Line> Recognize(IEnumerable<Crop> crops, ReadOptions? options = null)
    {
        // An iterator may yield one buffer again and again.
        if (crops is not IReadOnlyCollection<Crop>)
        {
            crops = crops.Select(crop => crop with { Pixels = crop.Pixels.ToArray() });
        }
        using Pins pins = new();
        Native.Image[] images =
            [.. crops.Select(crop => crop.Layout.With(pins.Add(crop.Pixels), crop.Pixels.Length))];
        return images.Length == 0 ? [] : Call(images, options ?? Defaults, asLines: true).Lines;
    }

    private Page Call(ReadOnlySpan<Native.Image> images, ReadOptions options, bool asLines)
    {
        fixed (Native.Image* first = images)
        fixed (byte* allow = ZeroEnded(options.Allow), deny = ZeroEnded(options.Deny))
        fixed (Region* regions = options.Regions)
        {
            Native.ReadOptions native = options.With(allow, deny, regions);
            Native.Check(asLines
                ? Native.ocrc_recognize(Handle, first, (uint)images.Length, &native, out var result)
                : Native.ocrc_read(Handle, first, &native, out result));
            using (result) return Page.From(result);
        }
    }
}
