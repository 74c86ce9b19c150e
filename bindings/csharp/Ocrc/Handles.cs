using Microsoft.Win32.SafeHandles;

namespace Ocrc;

internal sealed class DevicesHandle() : SafeHandleZeroOrMinusOneIsInvalid(ownsHandle: true)
{
    protected override bool ReleaseHandle()
    {
        Native.ocrc_devices_destroy(handle);
        return true;
    }
}

internal sealed class ResultHandle() : SafeHandleZeroOrMinusOneIsInvalid(ownsHandle: true)
{
    protected override bool ReleaseHandle()
    {
        Native.ocrc_result_destroy(handle);
        return true;
    }
}

/// <summary>Released only when no call is using it, as ocrc.h requires.</summary>
internal sealed class EngineHandle() : SafeHandleZeroOrMinusOneIsInvalid(ownsHandle: true)
{
    /// <summary>Frees what had to outlive the engine.</summary>
    public Action? AfterRelease { get; set; }

    protected override bool ReleaseHandle()
    {
        Native.ocrc_engine_destroy(handle);
        AfterRelease?.Invoke();
        return true;
    }
}
