using System.Runtime.InteropServices;

[assembly: System.Runtime.CompilerServices.DisableRuntimeMarshalling]

namespace Ocrc;

/// <summary>ocrc.h. A struct may stop short of its last fields, as that header allows.</summary>
internal static unsafe partial class Native
{
    public const int MaxRank = 8;
    public const uint ReadWords = 1, ReadDetectOnly = 2, ReadNoTurning = 4;
    public const uint FixedDimension = 0;
    private const string Library = "ocrc";

#pragma warning disable CS0649 // the library writes these fields
    public struct DeviceInfo
    {
        public uint Index;
        public DeviceType Type;
        public fixed byte Name[256];
        public fixed byte DriverName[256];
        public fixed byte DriverVersion[256];
    }

    public struct Allocator
    {
        public nint Allocate, Release, User;
    }

    public struct EngineOptions
    {
        public uint StructSize, Device;
        public nint Devices;
        public byte* CacheFolder;
        public uint MaxInFlight, Wait, TimeoutMs, Flags;
        public delegate* unmanaged[Cdecl]<nint, LogLevel, byte*, void> Log;
        public nint LogUser;
        public Allocator Allocator;
        public uint CpuThreads;
    }

    public struct EngineInfo
    {
        public uint StructSize, VariantIndex, VariantCount;
        public byte* Variant;
        public DeviceInfo* Device;
        public uint ReadsText, InputCount, OutputCount;
    }

    public struct Plane
    {
        public byte* Bytes;
        public nuint Size;
        public uint Stride, PixelStride;
    }

    public struct Image
    {
        public uint StructSize, Width, Height, Stride;
        public PixelFormat Format;
        public byte* Pixels;
        public nuint PixelsSize;
        public Plane Chroma0, Chroma1;
        public YuvEncoding Encoding;
    }

    public struct ReadOptions
    {
        public uint StructSize;
        public float PixelThreshold, BoxThreshold, UnclipRatio, Squeeze, LineThreshold;
        public uint Flags;
        public ReadingOrder Order;
        public byte* Allow, Deny;
        public Region* Regions;
        public uint RegionCount;
    }

    public struct Line
    {
        public byte* Text;
        public uint TextSize;
        public float Score;
        public Quad Box;
        public uint Vertical, Block, Row, Region, WordCount, CharacterCount, OutlineSize;
        public Point* Outline;
    }

    public struct Unread
    {
        public fixed byte Script[8];
        public fixed byte Language[8];
        public Quad Box;
        public uint Region;
    }

    public struct Span
    {
        public byte* Text;
        public uint TextSize;
        public float Score;
        public Quad Box;
        public uint TextOffset, FirstCharacter, CharacterCount;
    }

    public struct Statistics
    {
        public uint Submits, RetriedInFp32;
        public double UploadUs, DetUs, BoxesUs, RecUs, DecodeUs, TotalUs;
        public uint ShortOfMemory;
    }

    public struct Tensor
    {
        public uint StructSize, Rank;
        public fixed uint Shape[MaxRank];
        public float* Data;
        public nuint Count;
        public uint Type;
        public void* Integers;
    }

    public struct PortInfo
    {
        public uint StructSize, Rank;
        public byte* Name;
        public fixed uint Size[MaxRank];
        public fixed uint Kind[MaxRank];
        public uint Type;
    }
#pragma warning restore CS0649

    public static string Text(byte* utf8) => Marshal.PtrToStringUTF8((nint)utf8)!;

    /// <summary>Must follow the call at once, since the message belongs to the thread.</summary>
    public static void Check(Status status)
    {
        if (status != Status.Ok) throw new OcrcException(status, Text(ocrc_error_message()));
    }

    [LibraryImport(Library)]
    private static partial byte* ocrc_error_message();

    [LibraryImport(Library)]
    public static partial Status ocrc_devices_list(out DevicesHandle devices);
    [LibraryImport(Library)]
    public static partial DeviceInfo* ocrc_devices_get(DevicesHandle devices, uint index);
    [LibraryImport(Library)]
    public static partial void ocrc_devices_destroy(nint devices);

    [LibraryImport(Library, StringMarshalling = StringMarshalling.Utf8)]
    public static partial Status ocrc_engine_from_file(
        string path, EngineOptions* options, out EngineHandle engine);
    [LibraryImport(Library)]
    public static partial Status ocrc_engine_from_memory(
        void* plan, nuint size, EngineOptions* options, out EngineHandle engine);
    [LibraryImport(Library)]
    public static partial Status ocrc_engine_get_info(EngineHandle engine, EngineInfo* info);
    [LibraryImport(Library)]
    public static partial void ocrc_engine_destroy(nint engine);

    [LibraryImport(Library)]
    public static partial Status ocrc_read(
        EngineHandle engine, Image* page, ReadOptions* options, out ResultHandle result);
    [LibraryImport(Library)]
    public static partial Status ocrc_recognize(
        EngineHandle engine, Image* crops, uint count, ReadOptions* options, out ResultHandle result);

    [LibraryImport(Library)]
    public static partial Status ocrc_input_info(EngineHandle engine, uint index, PortInfo* info);
    [LibraryImport(Library)]
    public static partial Status ocrc_output_info(EngineHandle engine, uint index, PortInfo* info);
    [LibraryImport(Library)]
    public static partial Status ocrc_run(
        EngineHandle engine, Tensor* inputs, uint count, out ResultHandle result);

    [LibraryImport(Library)]
    public static partial uint ocrc_result_line_count(ResultHandle result);
    [LibraryImport(Library)]
    public static partial Line* ocrc_result_line(ResultHandle result, uint index);
    [LibraryImport(Library)]
    public static partial Span* ocrc_result_word(ResultHandle result, uint line, uint index);
    [LibraryImport(Library)]
    public static partial Span* ocrc_result_character(ResultHandle result, uint line, uint index);
    [LibraryImport(Library)]
    public static partial Unread* ocrc_result_unread(ResultHandle result, uint index);
    [LibraryImport(Library)]
    public static partial uint ocrc_result_turn(ResultHandle result);
    [LibraryImport(Library)]
    public static partial Statistics* ocrc_result_statistics(ResultHandle result);
    [LibraryImport(Library)]
    public static partial Tensor* ocrc_result_output(ResultHandle result, uint index);
    [LibraryImport(Library)]
    public static partial void ocrc_result_destroy(nint result);
}
