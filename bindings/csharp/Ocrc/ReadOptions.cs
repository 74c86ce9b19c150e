namespace Ocrc;

public enum ReadingOrder { Auto, Rows, VerticalRightToLeft, VerticalLeftToRight }

/// <summary>Stages of reading that can be switched off. The values are ocrc.h's flags.</summary>
[Flags]
public enum Stages : uint
{
    None = 0,
    Find = 0x100,
    Stacks = 0x200,
    Curves = 0x2000,
    Ink = 0x4000,
    SmallPrint = 0x400,
    Shape = 0x8000,
    Scripts = 0x10000,
    Turn = 0x4,
    Retry = 0x800,
    Order = 0x1000,
}

/// <summary>A part of a page, in pixels.</summary>
public readonly record struct Region(uint Left, uint Top, uint Width, uint Height);

/// <summary>They mean what they do in ocrc.h. A threshold is by default the plan's.</summary>
public sealed record ReadOptions
{
    /// <summary>Also give each line's words, and their characters.</summary>
    public bool Words { get; init; }
    /// <summary>Find boxes, and read no text.</summary>
    public bool DetectOnly { get; init; }
    /// <summary>Take the page to be upright.</summary>
    public bool NoTurning { get; init; }
    /// <summary>Switch off these stages of reading.</summary>
    public Stages Skip { get; init; }
    public ReadingOrder Order { get; init; }
    /// <summary>Read only these characters, and spaces.</summary>
    public string? Allow { get; init; }
    /// <summary>Never read these characters.</summary>
    public string? Deny { get; init; }
    /// <summary>Read only these parts, one after another.</summary>
    public Region[]? Regions { get; init; }
    public float? PixelThreshold { get; init; }
    public float? BoxThreshold { get; init; }
    public float? LineThreshold { get; init; }
    public float? UnclipRatio { get; init; }
    public float? Squeeze { get; init; }

    internal unsafe Native.ReadOptions With(byte* allow, byte* deny, Region* regions) => new()
    {
        StructSize = (uint)sizeof(Native.ReadOptions),
        PixelThreshold = Setting(PixelThreshold),
        BoxThreshold = Setting(BoxThreshold),
        UnclipRatio = Setting(UnclipRatio),
        Squeeze = Setting(Squeeze),
        LineThreshold = Setting(LineThreshold),
        Flags = (Words ? Native.ReadWords : 0)
            | (DetectOnly ? Native.ReadDetectOnly : 0)
            | (NoTurning ? Native.ReadNoTurning : 0)
            | (uint)Skip,
        Order = Order,
        Allow = allow,
        Deny = deny,
        Regions = regions,
        RegionCount = (uint)(Regions?.Length ?? 0),
    };

    // To the runtime, zero is the default, and a negative number is zero.
    private static float Setting(float? given) => given == 0 ? -1 : given ?? 0;
}
