namespace Ocrc;

/// <summary>Alpha is ignored: flatten a transparent picture first.</summary>
public enum PixelFormat { Grey8, Rgb8, Bgr8, Rgba8, Bgra8, Nv12, Nv21, I420 }

public enum YuvEncoding { Bt601Full, Bt601Video, Bt709Full, Bt709Video }

/// <summary>How pixels lie in a buffer, top row first. YUV planes follow one another.</summary>
/// <param name="Stride">Bytes from one row to the next; 0 when rows follow without a gap.</param>
public readonly record struct ImageLayout(
    int Width, int Height, PixelFormat Format, int Stride = 0, YuvEncoding Encoding = default)
{
    internal unsafe Native.Image With(void* pixels, int size)
    {
        ArgumentOutOfRangeException.ThrowIfNegative(Width);
        ArgumentOutOfRangeException.ThrowIfNegative(Height);
        ArgumentOutOfRangeException.ThrowIfNegative(Stride);
        return new()
        {
            StructSize = (uint)sizeof(Native.Image),
            Width = (uint)Width,
            Height = (uint)Height,
            Stride = (uint)Stride,
            Format = Format,
            Pixels = (byte*)pixels,
            PixelsSize = (nuint)size,
            Encoding = Encoding,
        };
    }
}

/// <summary>The picture of one line.</summary>
public readonly record struct Crop(ReadOnlyMemory<byte> Pixels, ImageLayout Layout);
