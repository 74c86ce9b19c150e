namespace Ocrc;

/// <summary>The statuses of ocrc.h.</summary>
public enum Status
{
    Ok,
    InvalidArgument,
    OutOfMemory,
    FileError,
    BadPlan,
    NoVulkan,
    NoDevice,
    Unsupported,
    TooLarge,
    Overflow,
    DriverError,
    /// <summary>The GPU did not finish. Dispose of the engine and make a new one.</summary>
    Timeout,
    /// <summary>The GPU was reset or removed. Dispose of the engine and make a new one.</summary>
    DeviceLost,
}

/// <summary>Its message names the fault, then the way out.</summary>
public sealed class OcrcException(Status status, string message) : Exception(message)
{
    public Status Status { get; } = status;
}
