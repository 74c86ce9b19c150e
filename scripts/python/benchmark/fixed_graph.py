# mypy: disable-error-code="import-not-found,import-untyped"
"""Specialises an ONNX model to one input shape, in standard operators only."""

from pathlib import Path

import onnx
import onnxruntime

# These would hide the patterns that each peer fuses in its own way.
UNWANTED_OPTIMISERS = ["TransposeOptimizer", "MatMulAddFusion", "GeluFusionL1", "LayerNormFusionL1"]


def save_fixed_graph(source: Path, shape: tuple[int, ...], destination: Path) -> None:
    """Folds constants, shape arithmetic, and each convolution's BatchNorm and bias."""
    model = onnx.load(source)
    for dimension, size in zip(model.graph.input[0].type.tensor_type.shape.dim, shape, strict=True):
        dimension.dim_value = size
    del model.graph.value_info[:]
    model.graph.output[0].type.tensor_type.ClearField("shape")

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(destination)
    options.log_severity_level = 3
    onnxruntime.InferenceSession(
        model.SerializeToString(),
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=UNWANTED_OPTIMISERS,
    )

    model = onnx.load(destination)
    last = model.graph.node[-1]
    if last.op_type == "Cast":  # float to float, and kept only because it names the output
        model.graph.output[0].name = last.input[0]
        model.graph.node.remove(last)
    for opset in [opset for opset in model.opset_import if opset.domain]:
        model.opset_import.remove(opset)
    onnx.save(onnx.shape_inference.infer_shapes(model), destination)


def end_in_best_class(model: onnx.ModelProto, *, with_class: bool) -> None:
    """Replaces REC's output with its maxima, so that little has to leave the GPU."""
    make_node, describe = onnx.helper.make_node, onnx.helper.make_tensor_value_info
    graph = model.graph
    source = [graph.output.pop().name]
    graph.node.append(make_node("ReduceMax", source, ["best"], axes=[2], keepdims=1))
    graph.output.append(describe("best", onnx.TensorProto.FLOAT, None))
    if with_class:
        graph.node.append(make_node("ArgMax", source, ["best_class"], axis=2, keepdims=1))
        graph.output.append(describe("best_class", onnx.TensorProto.INT64, None))
    else:
        graph.output.append(describe(source[0], onnx.TensorProto.FLOAT, None))
