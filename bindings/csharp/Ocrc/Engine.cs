using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Ocrc;

public enum LogLevel { Info, Warning }

public sealed record EngineOptions
{
    /// <summary>An index from <see cref="Ocrc.Device.List"/>, or <see cref="Ocrc.Device.CpuIndex"/>; by default the best device.</summary>
    public int? Device { get; init; }
    /// <summary>Keeps compiled pipelines between runs, which makes later starts faster.</summary>
    public string? CacheFolder { get; init; }
    /// <summary>Calls that run at once, each with memory of its own. By default 8 on a GPU.</summary>
    public int? MaxInFlight { get; init; }
    /// <summary>The most threads that compute on the CPU. By default one for each core.</summary>
    public int? CpuThreads { get; init; }
    /// <summary>For one wait on the GPU. By default 20 s.</summary>
    public TimeSpan? Timeout { get; init; }
    /// <summary>Called from any thread. It must not call the engine; what it throws is dropped.</summary>
    public Action<LogLevel, string>? Log { get; init; }
}

/// <summary>A plan on one device. Any number of threads may share it.</summary>
public abstract unsafe class Engine : IDisposable
{
    private protected readonly EngineHandle Handle;
    private protected readonly Native.EngineInfo Info;

    /// <summary>Opens the file if there is a path, else a copy of the bytes.</summary>
    private protected Engine(
        string? path, ReadOnlySpan<byte> plan, EngineOptions? options, bool readsText)
    {
        Handle = Open(path, plan, options ?? new());
        Native.EngineInfo info = new() { StructSize = (uint)sizeof(Native.EngineInfo) };
        Native.Check(Native.ocrc_engine_get_info(Handle, &info));
        Info = info;
        Device = Device.From(info.Device);
        Variant = Native.Text(info.Variant);
        if ((info.ReadsText != 0) != readsText)
        {
            Dispose();
            throw new OcrcException(Status.InvalidArgument, readsText
                ? "this plan holds a single network, not an OCR set. Use Network."
                : "this plan holds an OCR set, not a single network. Use Reader.");
        }
    }

    public Device Device { get; }

    /// <summary>The target that the code in use was compiled for.</summary>
    public string Variant { get; }

    /// <summary>Frees the GPU's memory once running calls have ended. Results stay valid.</summary>
    public void Dispose() => Handle.Dispose();

    private protected static byte[]? ZeroEnded(string? text) =>
        text is null ? null : Encoding.UTF8.GetBytes(text + '\0');

    private static EngineHandle Open(string? path, ReadOnlySpan<byte> plan, EngineOptions options)
    {
        Native.EngineOptions native = new()
        {
            StructSize = (uint)sizeof(Native.EngineOptions),
            Device = options.Device switch
            {
                null => 0,
                Device.CpuIndex => uint.MaxValue,
                int index => checked((uint)index) + 1,
            },
            CpuThreads = checked((uint)(options.CpuThreads ?? 0)),
            MaxInFlight = checked((uint)(options.MaxInFlight ?? 0)),
            TimeoutMs = checked((uint)Math.Ceiling(options.Timeout?.TotalMilliseconds ?? 0)),
        };
        // The engine uses a plan in place, and the collector would move a managed one.
        nint copy = path is null ? (nint)NativeMemory.Alloc((nuint)plan.Length) : 0;
        plan.CopyTo(new Span<byte>((void*)copy, plan.Length));
        // A strong handle would keep for ever an engine whose log refers to its owner.
        GCHandle log = GCHandle.Alloc(options.Log, GCHandleType.Weak);
        native.Log = &ForwardLog;
        native.LogUser = GCHandle.ToIntPtr(log);

        void Free()
        {
            NativeMemory.Free((void*)copy);
            log.Free();
            GC.KeepAlive(options);
        }
        try
        {
            fixed (byte* cacheFolder = ZeroEnded(options.CacheFolder))
            {
                native.CacheFolder = cacheFolder;
                Native.Check(path is null
                    ? Native.ocrc_engine_from_memory((void*)copy, (nuint)plan.Length, &native, out var handle)
                    : Native.ocrc_engine_from_file(path, &native, out handle));
                handle.AfterRelease = Free;
                return handle;
            }
        }
        catch
        {
            Free();
            throw;
        }
    }

    [UnmanagedCallersOnly(CallConvs = [typeof(CallConvCdecl)])]
    private static void ForwardLog(nint user, LogLevel level, byte* message)
    {
        try
        {
            (GCHandle.FromIntPtr(user).Target as Action<LogLevel, string>)?.Invoke(level, Native.Text(message));
        }
        catch (Exception)
        {
            // In native code, it would end the process.
        }
    }
}
