#include "runtime/backends/cpu/verify.h"

#include "runtime/backends/cpu/gathers.h"
#include "runtime/backends/cpu/shapes.h"
#include "runtime/plan/weights.h"

namespace ocrc::runtime::cpu {
namespace {

// With these, no size that a kernel works out leaves an int.
constexpr uint64_t kMostFloats = uint64_t{1} << 29;
constexpr uint32_t kMostWindowSide = 1 << 14;
constexpr uint32_t kMostBandPixels = 1 << 24;

bool grows_with(const fb::Dimension& dimension, fb::Per per) {
  return dimension.per() == per || dimension.per() == fb::Per::Cell;
}

bool is_valid(const fb::Dimension& dimension) {
  return dimension.per() <= fb::Per::MAX && dimension.per() != fb::Per::Item &&
         dimension.count() <= kMostFloats;
}

bool is_multiple(const fb::Dimension& whole, const fb::Dimension& part, uint32_t times) {
  return whole.per() == part.per() && whole.count() == uint64_t{part.count()} * times;
}

bool is_one(const fb::Dimension& dimension) { return is_multiple(dimension, {1, fb::Per::One}, 1); }

bool is_valid(const fb::CpuAxis& axis) {
  return std::min({axis.size(), axis.stride(), axis.dilation()}) >= 1 &&
         std::max({axis.size(), axis.stride(), axis.dilation()}) <= kMostWindowSide &&
         std::abs(int64_t{axis.pad()}) <= kMostWindowSide;
}

// A tensor, with its buffer.
struct Tensor {
  fb::CpuBuffer buffer;
  uint32_t channels = 0;

  [[nodiscard]] fb::CpuPlace place() const { return buffer.place(); }
  [[nodiscard]] const fb::Dimension& rows() const { return buffer.rows(); }
  [[nodiscard]] const fb::Dimension& columns() const { return buffer.columns(); }
  [[nodiscard]] uint64_t pixels() const { return uint64_t{rows().count()} * columns().count(); }
  [[nodiscard]] bool is_fixed() const {
    return rows().per() == fb::Per::One && columns().per() == fb::Per::One;
  }
  [[nodiscard]] bool is_one_pixel() const { return is_one(rows()) && is_one(columns()); }
  [[nodiscard]] bool is_whole() const { return place() == fb::CpuPlace::Arena; }
  [[nodiscard]] bool has_pixels_of(const Tensor& other) const {
    return is_multiple(rows(), other.rows(), 1) && is_multiple(columns(), other.columns(), 1);
  }
  [[nodiscard]] bool grows_with(fb::Per per) const {
    return cpu::grows_with(rows(), per) || cpu::grows_with(columns(), per);
  }
};

class OperationCheck {
 public:
  OperationCheck(const fb::Plan& plan, const fb::Program& program, const fb::CpuStep& step,
                 const fb::CpuOperation& spec)
      : plan_(plan), program_(program), step_(step), spec_(spec) {}

  Fault check() {
    inputs_ = spec_.inputs()->size();
    OCRC_RULE(inputs_ <= kMostInputs && spec_.operands()->size() <= kMostOperands,
              "an operation reads too many tensors");
    OCRC_RULES(take(*spec_.output(), true, output_));
    for (uint32_t i = 0; i < inputs_; ++i)
      OCRC_RULES(take(*spec_.inputs()->Get(i), false, input_[i]));
    for (uint32_t i = 0; i < spec_.operands()->size(); ++i)
      OCRC_RULES(take(*spec_.operands()->Get(i), false, operands_[i]));
    OCRC_RULE(spec_.kernel() != nullptr && (writes_port() ? suits_ports() : suits_kernel()),
              "an operation's tensors do not suit its kernel");
    for (uint32_t i = 0; i < spec_.terms()->size(); ++i)
      OCRC_RULE(!writes_port() && is_valid_term(i), "an expression is invalid");
    return nullptr;
  }

 private:
  [[nodiscard]] bool writes_port() const { return output_.place() == fb::CpuPlace::Port; }

  Fault take(const fb::CpuTensor& tensor, bool is_output, Tensor& taken) const {
    OCRC_RULE(tensor.buffer() < step_.buffers()->size(), "an operation names an absent buffer");
    taken = {*step_.buffers()->Get(tensor.buffer()), tensor.channels()};
    OCRC_RULE(
        tensor.channels() != 0 && tensor.channels() <= kMostFloats &&
            (taken.place() == fb::CpuPlace::Port
                 ? is_output
                 : uint64_t{tensor.first_channel()} + padded(static_cast<int>(tensor.channels())) <=
                       taken.buffer.pixel_stride()),
        "a tensor lies outside its buffer");
    return nullptr;
  }

  [[nodiscard]] bool is_valid_term(uint32_t index) const {
    const fb::CpuTerm& term = *spec_.terms()->Get(index);
    if (term.function() == fb::CpuFunction::Own) return true;
    if (term.function() == fb::CpuFunction::Constant) {
      return term.right() != 0 && uint64_t{term.left()} + term.right() <= spec_.constants()->size();
    }
    if (term.function() != fb::CpuFunction::Read)
      return std::max(term.left(), term.right()) < index;
    if (term.left() >= spec_.operands()->size() || term.upsample_rows() - 1 >= kMostWindowSide ||
        term.upsample_columns() - 1 >= kMostWindowSide) {
      return false;
    }
    const Tensor& operand = operands_[term.left()];
    return (operand.channels == 1 || operand.channels >= output_.channels) &&
           ((operand.is_one_pixel() && operand.is_whole()) ||
            (is_multiple(output_.rows(), operand.rows(), term.upsample_rows()) &&
             is_multiple(output_.columns(), operand.columns(), term.upsample_columns())));
  }

  // Null unless the operation's port at this place exists, and points that way.
  [[nodiscard]] const fb::Port* port(uint32_t place, bool output) const {
    const uint64_t index = uint64_t{spec_.port()} + place;
    const fb::Port* found = index < program_.ports()->size()
                                ? program_.ports()->Get(static_cast<uint32_t>(index))
                                : nullptr;
    return found != nullptr && found->output() == output ? found : nullptr;
  }

  [[nodiscard]] bool port_holds(uint32_t place, uint64_t pixel_bytes) const {
    const fb::Port* found = port(place, true);
    if (found == nullptr) return false;
    const fb::Per per = found->bytes()->per();
    return found->bytes()->count() >= output_.pixels() * pixel_bytes &&
           (per == fb::Per::Cell || (!output_.grows_with(fb::Per::Cross) &&
                                     (per == fb::Per::Granule || output_.is_fixed())));
  }

  [[nodiscard]] bool suits_ports() const {
    if (inputs_ == 0) return false;
    if (const auto* copy = spec_.kernel_as_CpuCopy())
      return output_.is_one_pixel() && port(0, true) != nullptr && suits(*copy);
    if (!input_[0].has_pixels_of(output_)) return false;
    if (spec_.kernel_as_CpuMap() != nullptr) return input_[0].channels == 16 && port_holds(0, 16);
    const fb::CpuProduct* product = spec_.kernel_as_CpuProduct();
    const uint32_t classes = product != nullptr ? output_.channels : input_[0].channels;
    return (product != nullptr ? product->classifies() && suits(*product)
                               : spec_.kernel_as_CpuClassify() != nullptr) &&
           ceil_div(classes, 32U) <= allowed_words(plan_, program_) && port_holds(0, 4) &&
           port_holds(1, 8) && port_holds(2, 4) && port_holds(3, 4);
  }

  [[nodiscard]] bool suits_window() const {
    const fb::CpuWindow& window = *window_of(spec_);
    if (inputs_ == 0 || !is_valid(window.rows()) || !is_valid(window.columns())) return false;
    // What the windows cover is not far larger than the input.
    const auto fits = [](const fb::CpuAxis& axis, const fb::Dimension& output,
                         const fb::Dimension& input) {
      return (output.per() == input.per() || output.per() == fb::Per::One) &&
             uint64_t{output.count()} * axis.stride() <=
                 input.count() + (output.per() == fb::Per::One ? 4 * kMostWindowSide : 0);
    };
    return fits(window.rows(), output_.rows(), input_[0].rows()) &&
           fits(window.columns(), output_.columns(), input_[0].columns()) &&
           std::all_of(input_, input_ + inputs_,
                       [&](const Tensor& piece) { return piece.has_pixels_of(input_[0]); });
  }

  template <typename Convolution>
  [[nodiscard]] bool suits_convolution(const Convolution& convolution) const {
    if (!suits_window() || convolution.matrix() >= size_of(plan_.matrices())) return false;
    const ProductShape shape = shape_of(spec_);
    const uint64_t depth = static_cast<uint64_t>(shape.taps) * shape.inputs;
    const int addend = convolution.finish()->addend();
    return depth <= kMostFloats / kGroupChannels &&
           depth * output_.channels ==
               element_count(*plan_.matrices()->Get(convolution.matrix())) &&
           convolution.bias()->size() == output_.channels &&
           (addend < 0 || (static_cast<uint32_t>(addend) < spec_.operands()->size() &&
                           spec_.terms()->empty() && operands_[addend].has_pixels_of(output_) &&
                           operands_[addend].channels == output_.channels));
  }

  [[nodiscard]] bool suits(const fb::CpuProduct& product) const {
    const fb::CpuWindow& window = *product.window();
    const bool dense =
        is_dense(window.rows()) && is_dense(window.columns()) && input_[0].has_pixels_of(output_);
    return suits_convolution(product) &&
           product.operands() <= (dense ? fb::CpuOperands::I8 : fb::CpuOperands::Bf16);
  }

  [[nodiscard]] bool suits(const fb::CpuCopy& copy) const {
    return inputs_ == 1 && input_[0].is_whole() && copy.offset()->size() == 3 &&
           copy.factors()->size() <= kMostFactors &&
           std::all_of(copy.factors()->begin(), copy.factors()->end(),
                       [](const fb::CpuFactor* factor) {
                         return factor->axis() < 3 && is_valid(factor->extent()) &&
                                factor->extent().count() != 0;
                       });
  }

  [[nodiscard]] bool suits_stack() const {
    uint64_t pixels = 0;
    for (uint32_t i = 0; i < inputs_; ++i) {
      if (!input_[i].is_whole() || !input_[i].is_fixed() || input_[i].channels != output_.channels)
        return false;
      pixels += input_[i].pixels();
    }
    return output_.is_fixed() && pixels == output_.pixels();
  }

  [[nodiscard]] bool all_inputs_in_place(uint32_t count) const {
    return inputs_ >= count && std::all_of(input_, input_ + count, [&](const Tensor& input) {
             return input.has_pixels_of(output_);
           });
  }

  [[nodiscard]] bool suits(const fb::CpuPickRows& pick) const {
    const uint32_t lists = pick.blends() ? 2 : 1;
    if (!all_inputs_in_place(lists) || input_[lists - 1].channels != input_[0].channels)
      return false;
    if (pick.matrix() >= 0) return static_cast<uint32_t>(pick.matrix()) < size_of(plan_.matrices());
    return inputs_ > lists && input_[lists].is_whole() &&
           input_[lists].channels == output_.channels;
  }

  [[nodiscard]] bool suits_suppression() const {
    const Tensor& boxes = input_[0];
    return inputs_ == 3 && boxes.is_whole() && is_multiple(boxes.rows(), output_.rows(), 1) &&
           input_[1].has_pixels_of(output_) &&
           is_multiple(boxes.columns(), {input_[1].channels, fb::Per::One}, 1) &&
           input_[2].is_whole();
  }

  [[nodiscard]] bool suits(const fb::CpuRecurrence& layer) const {
    const Tensor& steps = input_[0];
    const Tensor& start = input_[1];
    const uint64_t units = uint64_t{layer.units()} * layer.directions();
    const uint32_t gates = gate_count(layer.cell());
    return step_.operations()->size() == 1 && inputs_ == 2 && output_.is_whole() &&
           steps.is_whole() && start.is_whole() && layer.directions() - 1 < 2 &&
           layer.units() % kGroupChannels == 0 && steps.channels == gates * units &&
           start.channels > 2 * units && output_.channels == (layer.last_state() ? 2 : 1) * units &&
           is_multiple(output_.columns(), steps.columns(), 1) &&
           is_multiple(start.columns(), steps.columns(), 1) &&
           (layer.last_state() || steps.has_pixels_of(output_)) &&
           layer.matrix() < size_of(plan_.matrices()) &&
           element_count(*plan_.matrices()->Get(layer.matrix())) == gates * units * layer.units() &&
           layer.unit_values()->size() == 3 * units && layer.activations()->size() == 3;
  }

  [[nodiscard]] bool suits_kernel() const {
    using Kernel = fb::CpuKernel;
    const Tensor& input = input_[0];
    const bool in_place = inputs_ == 1 && input.has_pixels_of(output_);
    const bool keeps_channels = inputs_ == 1 && input.channels == output_.channels;
    switch (spec_.kernel_type()) {
      case Kernel::CpuProduct:
        return !spec_.kernel_as_CpuProduct()->classifies() && suits(*spec_.kernel_as_CpuProduct());
      case Kernel::CpuDepthwise:
        return keeps_channels && suits_convolution(*spec_.kernel_as_CpuDepthwise());
      case Kernel::CpuPool:
        return keeps_channels && suits_window();
      case Kernel::CpuExpression:
        return true;
      case Kernel::CpuRowSums:
        return keeps_channels && is_multiple(output_.rows(), input.rows(), 1);
      case Kernel::CpuMean:
        return keeps_channels && input.is_whole() && output_.is_one_pixel();
      case Kernel::CpuAcrossChannels:
        return in_place && (keeps_channels || spec_.kernel_as_CpuAcrossChannels()->reduction() <=
                                                  fb::CpuReduction::Max);
      case Kernel::CpuAttention: {
        const fb::CpuAttention& attention = *spec_.kernel_as_CpuAttention();
        return in_place && input.is_whole() && attention.head_size() % kGroupChannels == 0 &&
               uint64_t{attention.heads()} * attention.head_size() == output_.channels &&
               input.channels == 3 * output_.channels;
      }
      case Kernel::CpuMatMul:
        return inputs_ == 2 && input.is_whole() && input_[1].is_whole() &&
               input.has_pixels_of(output_) && is_multiple(input_[1].rows(), input.rows(), 1) &&
               input_[1].channels == input.channels &&
               is_multiple(input_[1].columns(), {output_.channels, fb::Per::One}, 1);
      case Kernel::CpuSample: {
        const fb::CpuSample& sample = *spec_.kernel_as_CpuSample();
        return find_port(program_, "picture", false) == spec_.port() && takes_pictures(program_) &&
               find_port(program_, "samples", false) == spec_.port() + 1 &&
               sample.scale()->size() == 3 && sample.bias()->size() == 3 &&
               output_.channels == (sample.blocked() ? 16 : 3);
      }
      case Kernel::CpuInput:
        return port(0, false) != nullptr && spec_.kernel_as_CpuInput()->strides()->size() == 3;
      case Kernel::CpuFill:
        return output_.is_fixed() &&
               spec_.kernel_as_CpuFill()->values()->size() == output_.pixels() * output_.channels;
      case Kernel::CpuSelect:
        return in_place && spec_.kernel_as_CpuSelect()->sources()->size() == output_.channels;
      case Kernel::CpuStack:
        return suits_stack();
      case Kernel::CpuReblock: {
        const fb::CpuReblock& blocks = *spec_.kernel_as_CpuReblock();
        return inputs_ == 1 && input.is_whole() &&
               std::max({blocks.from_rows() - 1, blocks.from_columns() - 1, blocks.to_rows() - 1,
                         blocks.to_columns() - 1}) < kMostWindowSide &&
               output_.channels % (blocks.to_rows() * blocks.to_columns()) == 0;
      }
      case Kernel::CpuResize:
        return keeps_channels && input.is_whole();
      case Kernel::CpuCopy:
        return suits(*spec_.kernel_as_CpuCopy());
      case Kernel::CpuPickRows:
        return suits(*spec_.kernel_as_CpuPickRows());
      case Kernel::CpuPickChannels:
        return all_inputs_in_place(2) && input_[1].channels == output_.channels;
      case Kernel::CpuScatter:
        return all_inputs_in_place(3) && input.channels == output_.channels &&
               input_[1].channels == input_[2].channels;
      case Kernel::CpuRank:
        return in_place && keeps_channels;
      case Kernel::CpuSuppress:
        return suits_suppression();
      case Kernel::CpuLargest:
        return keeps_channels && input.is_whole() && is_one(output_.columns()) &&
               (is_one(output_.rows()) || is_multiple(output_.rows(), input.rows(), 1));
      case Kernel::CpuReverse:
        return in_place && keeps_channels && input.is_whole();
      case Kernel::CpuRecurrence:
        return suits(*spec_.kernel_as_CpuRecurrence());
      default:
        return false;
    }
  }

  const fb::Plan& plan_;
  const fb::Program& program_;
  const fb::CpuStep& step_;
  const fb::CpuOperation& spec_;
  uint32_t inputs_ = 0;
  Tensor output_;
  Tensor input_[kMostInputs];
  Tensor operands_[kMostOperands];
};

Fault check_buffer(const fb::CpuBuffer& buffer, const fb::Program& program) {
  const auto both = [&](fb::Per per) {
    return grows_with(buffer.rows(), per) && grows_with(buffer.columns(), per);
  };
  OCRC_RULE(buffer.place() <= fb::CpuPlace::MAX && is_valid(buffer.rows()) &&
                is_valid(buffer.columns()) && !both(fb::Per::Granule) && !both(fb::Per::Cross),
            "a buffer's shape is invalid");
  const uint64_t pixels = uint64_t{buffer.rows().count()} * buffer.columns().count();
  OCRC_RULE(pixels != 0 && pixels <= kMostFloats && pixels * buffer.pixel_stride() <= kMostFloats &&
                buffer.pixel_stride() % kGroupChannels == 0,
            "a buffer's size is invalid");
  const uint64_t floats = pixels * std::max(buffer.pixel_stride(), 1U);
  OCRC_RULE(floats * program.max_cells() <= kMostFloats, "a buffer's size is invalid");
  OCRC_RULE(buffer.place() != fb::CpuPlace::Arena ||
                (buffer.offset() % kBindingAlignment == 0 &&
                 buffer.offset() + floats * sizeof(float) <= program.arena_bytes_per_cell()),
            "a buffer lies outside the arena");
  return nullptr;
}

Fault check_step(const fb::Plan& plan, const fb::Program& program, const fb::CpuStep& step) {
  OCRC_RULE(step.buffers()->size() <= kMostBuffers && !step.operations()->empty() &&
                step.band_pixels() - 1 < kMostBandPixels,
            "a step's size is invalid");
  for (const fb::CpuBuffer* buffer : *step.buffers()) OCRC_RULES(check_buffer(*buffer, program));
  const fb::CpuBuffer* last = nullptr;
  uint64_t written = 0;  // a bit for each buffer; these are later operations'
  for (uint32_t i = step.operations()->size(); i-- > 0;) {
    const fb::CpuOperation& operation = *step.operations()->Get(i);
    OCRC_RULES(OperationCheck(plan, program, step, operation).check());
    const fb::CpuBuffer* output = step.buffers()->Get(operation.output()->buffer());
    if (last == nullptr) last = output;
    written |= uint64_t{1} << operation.output()->buffer();
    OCRC_RULE(output->place() == fb::CpuPlace::Window
                  ? output != last
                  : is_multiple(output->rows(), last->rows(), 1),
              "a step's results differ in their rows");
    for (const auto* tensors : {operation.inputs(), operation.operands()}) {
      for (const fb::CpuTensor* tensor : *tensors) {
        OCRC_RULE((written >> tensor->buffer() & 1) == 0 ||
                      step.buffers()->Get(tensor->buffer())->place() != fb::CpuPlace::Window,
                  "a window is read before it is written");
      }
    }
  }
  return nullptr;
}

}  // namespace

Fault check_variant(const fb::Plan& plan, const fb::Variant& variant) {
  for (const fb::Program* program : *variant.programs()) {
    for (const fb::Port* port : *program->ports()) {
      const fb::Extent& bytes = *port->bytes();
      OCRC_RULE(bytes.divisor() == 1 && bytes.count() % sizeof(float) == 0 &&
                    bytes.per() != fb::Per::One && bytes.per() != fb::Per::Cross,
                "a port's size is invalid");
    }
    for (const fb::Step* step : *program->steps()) {
      OCRC_RULE(step->cpu() != nullptr, "a step has nothing for the CPU");
      OCRC_RULES(check_step(plan, *program, *step->cpu()));
    }
  }
  return nullptr;
}

}  // namespace ocrc::runtime::cpu
