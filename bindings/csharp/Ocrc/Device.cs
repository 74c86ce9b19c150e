namespace Ocrc;

public enum DeviceType { Other, Discrete, Integrated, Virtual, Software, Cpu }

/// <param name="Index">What <see cref="EngineOptions.Device"/> takes.</param>
public sealed record Device(int Index, string Name, DeviceType Type, string Driver)
{
    /// <summary>Means the CPU, whatever its place in the list. Vulkan is then not started.</summary>
    public const int CpuIndex = -2;

    /// <summary>The Vulkan devices of this machine, and then its CPU.</summary>
    public static unsafe IReadOnlyList<Device> List()
    {
        Native.Check(Native.ocrc_devices_list(out DevicesHandle handle));
        using (handle)
        {
            List<Device> devices = [];
            Native.DeviceInfo* info;
            while ((info = Native.ocrc_devices_get(handle, (uint)devices.Count)) != null)
            {
                devices.Add(From(info));
            }
            return devices;
        }
    }

    internal static unsafe Device From(Native.DeviceInfo* info) => new(
        (int)info->Index,
        Native.Text(info->Name),
        info->Type,
        $"{Native.Text(info->DriverName)} {Native.Text(info->DriverVersion)}");
}
