namespace Ocrc;

/// <summary>Dense floats in row-major order, in the model's own layout.</summary>
public sealed record Tensor(ReadOnlyMemory<float> Values, params int[] Shape);

/// <param name="Shape">Null stands for a size that is not fixed.</param>
public sealed record Port(string Name, IReadOnlyList<int?> Shape);

/// <summary>Runs one ONNX model that <c>ocrc compile</c> has made a plan of.</summary>
public sealed unsafe class Network : Engine
{
    public Network(string planPath, EngineOptions? options = null)
        : this(planPath ?? throw new ArgumentNullException(nameof(planPath)), [], options) { }

    /// <summary>The plan is copied.</summary>
    public Network(ReadOnlySpan<byte> plan, EngineOptions? options = null) : this(null, plan, options) { }

    private Network(string? path, ReadOnlySpan<byte> plan, EngineOptions? options)
        : base(path, plan, options, readsText: false)
    {
        Inputs = Ports(Info.InputCount, outputs: false);
        Outputs = Ports(Info.OutputCount, outputs: true);
    }

    public IReadOnlyList<Port> Inputs { get; }
    public IReadOnlyList<Port> Outputs { get; }

    /// <summary>Takes all the inputs in order, without a copy, and returns all the outputs.</summary>
    public Tensor[] Run(params Tensor[] inputs)
    {
        using Pins pins = new();
        fixed (Native.Tensor* first = Array.ConvertAll(inputs, input => ToNative(input, pins)))
        {
            Native.Check(Native.ocrc_run(Handle, first, (uint)inputs.Length, out var result));
            using (result)
            {
                var outputs = new Tensor[Outputs.Count];
                for (uint i = 0; i < outputs.Length; ++i)
                {
                    Native.Tensor* output = Native.ocrc_result_output(result, i);
                    outputs[i] = new(
                        new Span<float>(output->Data, checked((int)output->Count)).ToArray(),
                        new Span<int>(output->Shape, (int)output->Rank).ToArray());
                }
                return outputs;
            }
        }
    }

    private static Native.Tensor ToNative(Tensor input, Pins pins)
    {
        ArgumentOutOfRangeException.ThrowIfGreaterThan(input.Shape.Length, Native.MaxRank);
        Native.Tensor tensor = new()
        {
            StructSize = (uint)sizeof(Native.Tensor),
            Rank = (uint)input.Shape.Length,
            Data = (float*)pins.Add(input.Values),
            Count = (nuint)input.Values.Length,
        };
        input.Shape.CopyTo(new Span<int>(tensor.Shape, Native.MaxRank));
        return tensor;
    }

    private Port[] Ports(uint count, bool outputs)
    {
        var ports = new Port[count];
        for (uint i = 0; i < count; ++i)
        {
            Native.PortInfo info = new() { StructSize = (uint)sizeof(Native.PortInfo) };
            Native.Check(outputs
                ? Native.ocrc_output_info(Handle, i, &info)
                : Native.ocrc_input_info(Handle, i, &info));
            var shape = new int?[info.Rank];
            for (int axis = 0; axis < shape.Length; ++axis)
            {
                shape[axis] = info.Kind[axis] == Native.FixedDimension ? (int)info.Size[axis] : null;
            }
            ports[i] = new(Native.Text(info.Name), shape);
        }
        return ports;
    }
}
