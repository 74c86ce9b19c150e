#include "runtime/backends/cpu/program.h"

namespace ocrc::runtime::cpu {
namespace {

const flatbuffers::Vector<float>* bias_of(const fb::CpuOperation& operation) {
  if (const auto* product = operation.kernel_as_CpuProduct()) return product->bias();
  const auto* depthwise = operation.kernel_as_CpuDepthwise();
  return depthwise != nullptr ? depthwise->bias() : nullptr;
}

bool is_constant(const fb::CpuTerm* term) { return term->function() == fb::CpuFunction::Constant; }

void prepare(Operation& operation, const fb::Plan& plan, const Kernels& kernels) {
  const fb::CpuOperation& spec = *operation.spec;
  const auto channels = static_cast<int>(spec.output()->channels());
  float* constant = operation.constants;
  for (const fb::CpuTerm* term : *spec.terms()) {
    if (!is_constant(term)) continue;
    for (int i = 0; i < padded(channels); ++i) {
      *constant++ = spec.constants()->Get(term->left() + std::min<uint32_t>(i, term->right() - 1));
    }
  }
  if (const auto* recurrence = spec.kernel_as_CpuRecurrence())
    operation.matrix = plan.matrices()->Get(recurrence->matrix());
  if (const auto* pick = spec.kernel_as_CpuPickRows(); pick != nullptr && pick->matrix() >= 0)
    operation.matrix = plan.matrices()->Get(pick->matrix());
  const flatbuffers::Vector<float>* bias = bias_of(spec);
  if (bias == nullptr) return;
  std::fill_n(operation.channel_values, operation.shape.width(), 0.0F);
  std::copy_n(bias->data(), channels, operation.channel_values);
  const fb::CpuProduct* product = spec.kernel_as_CpuProduct();
  kernels.prepare(operation, *plan.matrices()->Get(product != nullptr
                                                       ? product->matrix()
                                                       : spec.kernel_as_CpuDepthwise()->matrix()));
}

}  // namespace

Status CpuProgram::list_reaches(const fb::CpuStep& step) {
  for (uint32_t i = step.operations()->size(); i-- > 0;) {
    const fb::CpuOperation& operation = *step.operations()->Get(i);
    const auto add = [&](const fb::CpuTensor& tensor, Reach reach) {
      reach.writes = operation.output()->buffer();
      reach.buffer = tensor.buffer();
      return step.buffers()->Get(reach.buffer)->place() == fb::CpuPlace::Window
                 ? reaches_.push(reach)
                 : OCRC_OK;
    };
    constexpr Reach kSameRow = {0, 0, 1, 1, 0, 1};
    Reach reach = kSameRow;
    if (const fb::CpuWindow* window = window_of(operation)) {
      reach = {0,
               0,
               static_cast<int>(window->rows().stride()),
               1,
               window->rows().pad(),
               span_of(window->rows(), 1)};
    }
    for (const fb::CpuTensor* input : *operation.inputs()) OCRC_TRY(add(*input, reach));
    for (uint32_t operand = 0; operand < operation.operands()->size(); ++operand) {
      bool is_read = false;  // or else it is an addend
      for (const fb::CpuTerm* term : *operation.terms()) {
        if (term->function() != fb::CpuFunction::Read || term->left() != operand) continue;
        is_read = true;
        OCRC_TRY(add(*operation.operands()->Get(operand),
                     {0, 0, 1, static_cast<int>(term->upsample_rows()), 0, 1}));
      }
      if (!is_read) OCRC_TRY(add(*operation.operands()->Get(operand), kSameRow));
    }
  }
  return OCRC_OK;
}

uint64_t CpuProgram::place_data(const Kernels& kernels, uint8_t* first) {
  uint64_t end = 0;
  const auto take = [&](uint64_t words) {
    const uint64_t at =
        std::exchange(end, end + round_up<uint64_t>(words * sizeof(float), kCacheLine));
    return first != nullptr ? reinterpret_cast<float*>(first + at) : nullptr;
  };
  for (Operation& operation : operations_) {
    const fb::CpuOperation& spec = *operation.spec;
    const uint64_t constants =
        std::count_if(spec.terms()->begin(), spec.terms()->end(), is_constant);
    operation.constants = take(constants * padded(static_cast<int>(spec.output()->channels())));
    if (bias_of(spec) == nullptr) continue;
    const ProductShape shape = operation.shape = shape_of(spec);
    const fb::CpuProduct* product = spec.kernel_as_CpuProduct();
    const uint64_t depth =
        product != nullptr
            ? shape.depth() / kernels.weights_in_word[static_cast<size_t>(product->operands())]
            : shape.taps;
    operation.channel_values = take(uint64_t{3} * shape.width());
    operation.weights = take(depth * shape.width());
  }
  return end;
}

Status CpuProgram::load(const Program& program, const Kernels& kernels, Pool& pool, Tally& tally) {
  steps_.clear();
  operations_.clear();
  reaches_.clear();
  buffer_count_ = 0;
  for (const fb::Step* step : *program.spec->steps()) {
    const fb::CpuStep& spec = *step->cpu();
    const size_t earlier_reaches = reaches_.size();
    OCRC_TRY(list_reaches(spec));
    for (const fb::CpuOperation* operation : *spec.operations())
      OCRC_TRY(operations_.push({operation}));
    OCRC_TRY(steps_.push({&spec,
                          {nullptr, spec.operations()->size()},
                          {nullptr, reaches_.size() - earlier_reaches},
                          buffer_count_,
                          false}));
    buffer_count_ += spec.buffers()->size();
  }
  // Only now have the lists stopped moving.
  const Operation* operation = operations_.data();
  const Reach* reach = reaches_.data();
  for (Step& step : steps_) {
    step.operations = {operation, step.operations.size()};
    step.reaches = {reach, step.reaches.size()};
    operation = step.operations.end();
    reach = step.reaches.end();
    for (const Reach& own : step.reaches) step.slides = step.slides || own.size > own.stride;
  }
  OCRC_TRY(memory_.reserve(place_data(kernels, nullptr), tally));
  place_data(kernels, memory_.data());

  Lane* lane = nullptr;
  OCRC_TRY(pool.take(0, lane));
  // From the end, where the largest matrices are.
  pool.run(*lane, operations_.size(), [&](Lane& /*lane*/, size_t index) {
    prepare(operations_[operations_.size() - 1 - index], program.variant->plan(), kernels);
  });
  pool.give_back(*lane);
  return OCRC_OK;
}

}  // namespace ocrc::runtime::cpu
