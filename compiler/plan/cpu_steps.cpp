#include "compiler/plan/cpu_steps.h"

#include <algorithm>
#include <limits>

#include "compiler/error.h"

namespace ocrc::compiler {
namespace {

using flatbuffers::Offset;

constexpr float kInfinity = std::numeric_limits<float>::infinity();

struct Finish {
  TensorId addend = kNoTensor;
  float least = -kInfinity;
  float most = kInfinity;
};

// If the whole epilogue is min(max(value + addend, least), most), or a part of that.
std::optional<Finish> as_finish(const CpuOperation& operation) {
  const std::vector<Term>& terms = operation.stage.epilogue.terms;
  const auto is_value = [&](const Term& term) {
    return term.function == Function::kRead && term.tensor == operation.stage.value();
  };
  Finish finish;
  const Term* term = &terms.back();
  for (const auto& [function, bound] :
       {std::pair{Function::kMin, &finish.most}, {Function::kMax, &finish.least}}) {
    if (term->function != function || !terms[term->right].is_scalar()) continue;
    *bound = terms[term->right].values[0];
    term = &terms[term->left];
  }
  if (is_value(*term)) return finish;
  if (term->function != Function::kAdd) return std::nullopt;
  const bool value_first = is_value(terms[term->left]);
  const Term& other = terms[value_first ? term->right : term->left];
  if (!is_value(terms[value_first ? term->left : term->right]) ||
      other.function != Function::kRead || is_value(other)) {
    return std::nullopt;
  }
  const Tensor& addend = operation.operands.at(other.tensor).shape;
  const Tensor& output = operation.output.shape;
  if (!addend.same_pixels(output) || addend.channels != output.channels) return std::nullopt;
  finish.addend = other.tensor;
  return finish;
}

// The CPU's own two functions stand among the others.
constexpr fb::CpuFunction function_of(Function function) {
  return static_cast<fb::CpuFunction>(static_cast<int>(function) +
                                      (function > Function::kPow ? 2 : 0));
}
static_assert(function_of(Function::kPow) == fb::CpuFunction::Pow &&
              function_of(Function::kLess) == fb::CpuFunction::Less);

fb::CpuWindow window_of(const Window& window) {
  const auto axis = [&](size_t i) {
    return fb::CpuAxis(window.size[i], window.stride[i], window.dilation[i], window.pad[i]);
  };
  return {axis(0), axis(1)};
}

// Writes the table of CpuKernel that does a node's work.
class KernelTable {
 public:
  using Written = std::pair<fb::CpuKernel, Offset<void>>;

  KernelTable(flatbuffers::FlatBufferBuilder& builder, WeightWriter& weights, const Graph& graph,
              const CpuOperation& operation, const fb::CpuFinish& finish)
      : builder_(builder),
        weights_(weights),
        graph_(graph),
        operation_(operation),
        finish_(finish) {}

  Written write() {
    if (operation_.sums_rows()) return written(fb::CreateCpuRowSums(builder_));
    if (operation_.stage.node == nullptr) return written(fb::CreateCpuExpression(builder_));
    return std::visit(*this, operation_.stage.node->operation);
  }

  Written operator()(const Conv& conv) {
    const fb::CpuWindow window = window_of(conv.window);
    return written(fb::CreateCpuProductDirect(
        builder_, &window, weights_.add_matrix(conv.weights, false), &conv.bias,
        static_cast<fb::CpuOperands>(conv.operands), &finish_, operation_.sink != nullptr,
        conv.operands != Operands::kF32 ? &conv.input_means : nullptr));
  }
  Written operator()(const Depthwise& depthwise) {
    const fb::CpuWindow window = window_of(depthwise.window);
    return written(fb::CreateCpuDepthwiseDirect(builder_, &window,
                                                weights_.add_matrix(depthwise.weights, false),
                                                &depthwise.bias, &finish_));
  }
  Written operator()(const Pool& pool) {
    const fb::CpuWindow window = window_of(pool.window);
    return written(fb::CreateCpuPool(builder_, &window, pool.average, pool.zeros_before[0],
                                     pool.zeros_after[0], pool.zeros_before[1],
                                     pool.zeros_after[1]));
  }
  Written operator()(const Mean&) {
    const fb::Dimension columns =
        dimension_of(graph_.tensors[operation_.stage.node->inputs[0]].columns);
    return written(fb::CreateCpuMean(builder_, &columns));
  }
  Written operator()(const AcrossChannels& across) {
    return written(fb::CreateCpuAcrossChannels(builder_, static_cast<fb::CpuReduction>(across.kind),
                                               across.epsilon));
  }
  Written operator()(const Attention& attention) {
    return written(
        fb::CreateCpuAttention(builder_, attention.heads, attention.head_size, attention.scale));
  }
  Written operator()(const MatMul&) { return written(fb::CreateCpuMatMul(builder_)); }
  Written operator()(const ArgMax&) { return written(fb::CreateCpuClassify(builder_)); }
  Written operator()(const MapOutput&) { return written(fb::CreateCpuMap(builder_)); }
  Written operator()(const SampleImage& sample) {
    const std::vector scale(sample.scale.begin(), sample.scale.end());
    const std::vector bias(sample.bias.begin(), sample.bias.end());
    return written(fb::CreateCpuSampleDirect(builder_, sample.bgr, sample.transposed,
                                             sample.blocked, &scale, &bias));
  }
  Written operator()(const Input& input) {
    std::vector<fb::Dimension> strides;
    for (const Dim stride : input.strides) strides.push_back(dimension_of(stride));
    return written(fb::CreateCpuInputDirect(builder_, &strides, input.channels, input.blocked));
  }
  Written operator()(const Fill& fill) {
    return written(fb::CreateCpuFillDirect(builder_, &fill.values));
  }
  Written operator()(const Select& select) {
    return written(fb::CreateCpuSelectDirect(builder_, &select.sources));
  }
  Written operator()(const Stack&) { return written(fb::CreateCpuStack(builder_)); }
  Written operator()(const Reblock& reblock) {
    return written(fb::CreateCpuReblock(builder_, reblock.from[0], reblock.from[1], reblock.to[0],
                                        reblock.to[1]));
  }
  Written operator()(const Resize& resize) {
    return written(fb::CreateCpuResize(builder_, resize.linear, resize.scale[0], resize.offset[0],
                                       resize.scale[1], resize.offset[1]));
  }
  Written operator()(const Copy& copy) { return write_copy(copy.map); }
  Written operator()(const Output& output) { return write_copy(output.map); }
  Written operator()(const PickRows& pick) {
    const int matrix =
        pick.table.empty() ? -1 : static_cast<int>(weights_.add_matrix(pick.table, false));
    return written(fb::CreateCpuPickRows(builder_, pick.blends, matrix));
  }
  Written operator()(const PickChannels&) { return written(fb::CreateCpuPickChannels(builder_)); }
  Written operator()(const Scatter& scatter) {
    return written(fb::CreateCpuScatter(builder_, static_cast<fb::CpuMerge>(scatter.merge)));
  }
  Written operator()(const Rank&) { return written(fb::CreateCpuRank(builder_)); }
  Written operator()(const Suppress&) { return written(fb::CreateCpuSuppress(builder_)); }
  Written operator()(const Largest&) { return written(fb::CreateCpuLargest(builder_)); }
  Written operator()(const Reverse&) { return written(fb::CreateCpuReverse(builder_)); }
  Written operator()(const Recurrence& layer) {
    std::vector<fb::CpuActivation> activations;
    for (const auto& [curve, scale, shift, least, most] : layer.activations)
      activations.emplace_back(static_cast<fb::CpuCurve>(curve), scale, shift, least, most);
    return written(fb::CreateCpuRecurrenceDirect(
        builder_, static_cast<fb::CpuCell>(layer.cell), layer.directions, layer.backward,
        layer.units, weights_.add_matrix(layer.weights, false), &layer.unit_values, &activations,
        layer.clip, layer.last_state));
  }
  Written operator()(const Carry&) { return no_kernel(); }
  Written operator()(const Update&) { return no_kernel(); }
  Written operator()(const Pointwise&) { return no_kernel(); }
  Written operator()(const Concat&) { return no_kernel(); }

 private:
  template <typename Table>
  static Written written(Offset<Table> table) {
    return {fb::CpuKernelTraits<Table>::enum_value, table.Union()};
  }

  static Written no_kernel() {
    ensure(false, "a node that needs no kernel was given one");
    return {};
  }

  Written write_copy(const IndexMap& map) {
    std::vector<fb::CpuFactor> factors;
    for (const Factor& factor : map.factors) {
      factors.emplace_back(dimension_of(factor.extent), factor.axis, factor.stride);
    }
    const std::vector<int32_t> offset(map.offset.begin(), map.offset.end());
    return written(fb::CreateCpuCopyDirect(builder_, &factors, &offset));
  }

  flatbuffers::FlatBufferBuilder& builder_;
  WeightWriter& weights_;
  const Graph& graph_;
  const CpuOperation& operation_;
  const fb::CpuFinish& finish_;
};

class StepWriter {
 public:
  StepWriter(flatbuffers::FlatBufferBuilder& builder, WeightWriter& weights, const Program& program)
      : builder_(builder), weights_(weights), program_(program) {}

  Offset<fb::CpuStep> write(const CpuStep& step) {
    std::vector<Offset<fb::CpuOperation>> operations;
    for (const CpuOperation& operation : step.operations) operations.push_back(write(operation));
    return fb::CreateCpuStepDirect(builder_, &buffers_, &operations, step.band_pixels);
  }

 private:
  fb::CpuTensor tensor_of(const CpuTensor& tensor) {
    const auto [buffer, first_group, pixel_groups] = tensor.placement;
    const auto [entry, added] = buffer_index_.emplace(buffer, buffers_.size());
    if (added) {
      const fb::CpuPlace place = buffer < 0                           ? fb::CpuPlace::Port
                                 : program_.buffer_bytes[buffer] == 0 ? fb::CpuPlace::Window
                                                                      : fb::CpuPlace::Arena;
      buffers_.emplace_back(place, dimension_of(tensor.shape.rows),
                            dimension_of(tensor.shape.columns), pixel_groups * kGroupChannels,
                            place == fb::CpuPlace::Arena ? program_.arena.offsets[buffer] : 0);
    }
    return fb::CpuTensor(entry->second, first_group * kGroupChannels, tensor.shape.channels);
  }

  static int operand_index(const CpuOperation& operation, TensorId id) {
    if (id == kNoTensor) return -1;
    return static_cast<int>(std::distance(operation.operands.begin(), operation.operands.find(id)));
  }

  static std::vector<fb::CpuTerm> terms_of(const CpuOperation& operation,
                                           std::vector<float>& constants) {
    const Stage& stage = operation.stage;
    const Conv* conv = stage.node != nullptr ? stage.node->as<Conv>() : nullptr;
    std::vector<fb::CpuTerm> terms;
    for (const Term& term : stage.epilogue.terms) {
      fb::CpuFunction function = function_of(term.function);
      std::pair<size_t, size_t> operands(std::max(term.left, 0), std::max(term.right, 0));
      if (term.function == Function::kConstant) {
        operands = {constants.size(), term.values.size()};
        constants.insert(constants.end(), term.values.begin(), term.values.end());
      } else if (term.function == Function::kRead && term.tensor == stage.value()) {
        function = fb::CpuFunction::Own;
      } else if (term.function == Function::kRead) {
        operands.first = operand_index(operation, term.tensor);
      } else if (term.function == Function::kGelu && conv != nullptr &&
                 conv->operands != Operands::kF32) {
        function = fb::CpuFunction::QuickGelu;
      }
      terms.emplace_back(function, operands.first, operands.second, term.upsample[0],
                         term.upsample[1]);
    }
    return terms;
  }

  Offset<fb::CpuOperation> write(const CpuOperation& operation) {
    const Stage& stage = operation.stage;
    std::vector<fb::CpuTensor> inputs;
    for (const CpuTensor& input : operation.inputs) inputs.push_back(tensor_of(input));
    std::vector<fb::CpuTensor> operands;
    for (const auto& [id, operand] : operation.operands) operands.push_back(tensor_of(operand));
    const fb::CpuTensor output = tensor_of(operation.output);

    const bool convolves = stage.node != nullptr && stage.node->weights() != nullptr;
    const std::optional<Finish> finish = convolves ? as_finish(operation) : std::nullopt;
    std::vector<float> constants;
    std::vector<fb::CpuTerm> terms;
    if (!finish && stage.has_epilogue()) terms = terms_of(operation, constants);
    const auto [addend, least, most] = finish.value_or(Finish{});
    const fb::CpuFinish in_registers(operand_index(operation, addend), least, most);
    const auto [kind, kernel] =
        KernelTable(builder_, weights_, *program_.graph, operation, in_registers).write();
    return fb::CreateCpuOperationDirect(builder_, kind, kernel, &inputs, &output, operation.port,
                                        &terms, &operands, &constants);
  }

  flatbuffers::FlatBufferBuilder& builder_;
  WeightWriter& weights_;
  const Program& program_;
  std::vector<fb::CpuBuffer> buffers_;
  std::map<int, uint32_t> buffer_index_;
};

}  // namespace

Offset<fb::CpuStep> write_cpu_step(flatbuffers::FlatBufferBuilder& builder, WeightWriter& weights,
                                   const Program& program, const CpuStep& step) {
  return StepWriter(builder, weights, program).write(step);
}

}  // namespace ocrc::compiler
