using System.Buffers;

namespace Ocrc;

/// <summary>Holds many buffers still for the length of a call.</summary>
internal sealed class Pins : IDisposable
{
    private readonly List<MemoryHandle> handles = [];

    public unsafe void* Add<T>(ReadOnlyMemory<T> memory)
    {
        handles.Add(memory.Pin());
        return handles[^1].Pointer;
    }

    public void Dispose() => handles.ForEach(handle => handle.Dispose());
}
