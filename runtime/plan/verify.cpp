#include "runtime/plan/verify.h"

#include <cmath>
#include <cstring>

#include "runtime/plan/spirv.h"
#include "runtime/plan/weights.h"
#include "schemas/packed_spirv.h"

namespace ocrc::runtime {
namespace {

// These keep every product of sizes within 64 bits.
constexpr uint64_t kMaxBytesPerCell = uint64_t{1} << 36;
constexpr uint32_t kMaxCellSide = 4096;
constexpr uint64_t kMaxTestCells = 1 << 16;
constexpr uint64_t kMaxRepeatedSteps = 1 << 20;

template <typename Enum>
bool known(Enum value) {
  return value <= Enum::MAX;
}

bool valid(const fb::Extent& extent) { return known(extent.per()) && extent.divisor() != 0; }

Fault check_pipeline(const fb::Pipeline& pipeline, const fb::Requirements& needs) {
  const Span<const uint32_t> plain = span_of(pipeline.spirv());
  OCRC_RULE((pipeline.packed() != nullptr || (!plain.empty() && plain[0] == kSpirvMagic)) &&
                spirv_words(pipeline) >= packed_spirv::kHeaderWords &&
                spirv_words(pipeline) <= packed_spirv::kMaxWords,
            "a kernel is not SPIR-V");
  OCRC_RULE(!pipeline.descriptors()->empty() && pipeline.descriptors()->size() <= kMaxBindings,
            "a kernel has no bindings, or too many");
  constexpr uint32_t kPushBytesOnEveryDevice = 128;
  OCRC_RULE(pipeline.push_words() <= std::max(needs.push_bytes(), kPushBytesOnEveryDevice) / 4,
            "a kernel has more push constants than its variant asks for");
  OCRC_RULE(pipeline.subgroup_size() == 0 || pipeline.subgroup_size() == needs.subgroup_size(),
            "a kernel's subgroup size is not its variant's");
  return nullptr;
}

Fault check_binding(const fb::Binding& binding, const fb::Plan& plan, const fb::Program& program) {
  OCRC_RULE(known(binding.space()), "a binding's space is unknown");
  if (binding.space() == fb::Space::Weights) {
    OCRC_RULE(binding.index() < plan.weights()->size(), "a binding names absent weights");
  } else if (binding.space() == fb::Space::Port) {
    OCRC_RULE(binding.index() < program.ports()->size(), "a binding names an absent port");
  } else if (binding.space() == fb::Space::Arena) {
    OCRC_RULE(binding.offset() % kBindingAlignment == 0 && binding.size() % kBindingAlignment == 0,
              "a binding is misaligned");
    OCRC_RULE(binding.size() != 0 &&
                  uint64_t{binding.offset()} + binding.size() <= program.arena_bytes_per_cell(),
              "a binding lies outside the arena");
  }
  return nullptr;
}

bool suits(fb::Descriptor descriptor, const fb::Binding& binding, const fb::Plan& plan,
           const fb::Variant& variant, const fb::Program& program) {
  if (binding.space() == fb::Space::Geometry) return descriptor == fb::Descriptor::Uniform;
  if (descriptor == fb::Descriptor::Storage) return true;
  const uint64_t texel_room =
      uint64_t{variant.requirements()->texel_elements()} * texel_bytes(descriptor);
  if (binding.space() == fb::Space::Arena) {
    return uint64_t{binding.size()} * program.max_cells() <= texel_room;
  }
  return binding.space() == fb::Space::Weights &&
         bound_size(*plan.weights()->Get(binding.index())) <=
             (descriptor == fb::Descriptor::Uniform ? static_cast<uint64_t>(fb::UniformLimit::Bytes)
                                                    : texel_room);
}

Fault check_dispatch(const fb::Step& step, const fb::Plan& plan, const fb::Variant& variant,
                     const fb::Program& program) {
  OCRC_RULE(step.pipeline() < variant.pipelines()->size(), "a step names an absent kernel");
  const fb::Pipeline& pipeline = *variant.pipelines()->Get(step.pipeline());
  OCRC_RULE(step.bindings()->size() == pipeline.descriptors()->size() &&
                span_of(step.push()).size() == pipeline.push_words(),
            "a step's arguments are not its kernel's");
  for (uint32_t i = 0; i < step.bindings()->size(); ++i) {
    const fb::Binding& binding = *step.bindings()->Get(i);
    OCRC_RULE(suits(pipeline.descriptors()->Get(i), binding, plan, variant, program),
              "a binding does not suit its descriptor");
  }
  return nullptr;
}

Fault check_blob(const fb::Blob& blob, const fb::Plan& plan) {
  constexpr auto kPatternLength = static_cast<uint32_t>(fb::RunLimit::PatternLength);
  uint32_t offset = 0;
  for (uint32_t i = 0; i < size_of(blob.arrangements()); ++i) {
    const fb::Arrangement& part = *blob.arrangements()->Get(i);
    OCRC_RULE(part.matrix() < size_of(plan.matrices()) && part.offset() >= offset &&
                  part.offset() <= blob.bytes()->size() &&
                  (part.element() == fb::Element::F32 ||
                   part.element() == plan.matrices()->Get(part.matrix())->element()),
              "weights are arranged from an absent matrix");
    offset = part.offset();
    const uint32_t patterns = size_of(plan.patterns()) / kPatternLength;
    for (const fb::Run* run : *part.runs()) {
      OCRC_RULE(run->pattern() == static_cast<uint32_t>(fb::RunLimit::NoPattern) ||
                    (run->pattern() < patterns && run->length() <= kPatternLength),
                "weights are arranged in an absent pattern");
    }
  }
  return nullptr;
}

Fault check_steps(const fb::Plan& plan, const fb::Variant& variant, const fb::Program& program) {
  OCRC_RULE(!program.steps()->empty(), "a program has no steps");
  uint32_t level = 0;
  for (const fb::Step* step : *program.steps()) {
    for (const fb::Binding* binding : *step->bindings())
      OCRC_RULES(check_binding(*binding, plan, program));
    if (variant.backend() == fb::Backend::Vulkan)
      OCRC_RULES(check_dispatch(*step, plan, variant, program));
    OCRC_RULE(valid(*step->grid_x()) && valid(*step->grid_y()), "a step's grid is invalid");
    OCRC_RULE(step->level() >= level, "a step's level falls");
    level = step->level();
    OCRC_RULE(std::isfinite(step->flops_per_cell() + step->bytes_per_cell()) &&
                  step->flops_per_cell() >= 0 && step->bytes_per_cell() >= 0,
              "a step's cost is invalid");
  }
  return nullptr;
}

Fault check_loops(const fb::Plan& plan, const fb::Program& program) {
  uint32_t end = 0;
  uint64_t repeated = 0;
  for (uint32_t i = 0; i < size_of(program.loops()); ++i) {
    const fb::Loop& loop = *program.loops()->Get(i);
    repeated += uint64_t{loop.end_step() - loop.first_step()} * loop.passes();
    OCRC_RULE(loop.first_step() >= end && loop.first_step() < loop.end_step() &&
                  loop.end_step() <= program.steps()->size() && loop.passes() != 0 &&
                  repeated <= kMaxRepeatedSteps && loop.goes_on().space() == fb::Space::Arena,
              "a loop is invalid");
    OCRC_RULES(check_binding(loop.goes_on(), plan, program));
    end = loop.end_step();
  }
  return nullptr;
}

Fault check_sampled_ports(const fb::Program& program) {
  OCRC_RULE(program.cell_width() >= 1 && program.cell_width() <= kMaxCellSide &&
                program.cell_height() >= 1 && program.cell_height() <= kMaxCellSide,
            "a cell's size is invalid");
  OCRC_RULE(holds_per_item(port_bytes(program, "samples", false), sizeof(fb::Sample), program),
            "a program lacks its picture or samples");
  return nullptr;
}

Fault check_tensor_port(const fb::Port& port, const fb::Port* before) {
  OCRC_RULE(port.element() == fb::Element::F32 && !is_picture(port) && known(port.scalar()),
            "a tensor is not float32");
  OCRC_RULE(port.role() == fb::Role::Tensor || (known(port.role()) && port.output()),
            "a port's role is invalid");
  OCRC_RULE(port.role() != fb::Role::Count ||
                (before != nullptr && before->output() && before->role() == fb::Role::Tensor &&
                 port.axis() < size_of(before->shape())),
            "a port's role is invalid");
  if (port.shape() == nullptr) return nullptr;
  OCRC_RULE(port.shape()->size() <= OCRC_MAX_RANK, "a tensor has too many dimensions");
  uint32_t batch_dimensions = 0;
  for (const fb::Dimension* dimension : *port.shape()) {
    OCRC_RULE(known(dimension->per()) && dimension->count() != 0, "a dimension is invalid");
    if (dimension->per() == fb::Per::Item) ++batch_dimensions;
  }
  OCRC_RULE(batch_dimensions <= 1, "a tensor has two batch dimensions");
  return nullptr;
}

bool lies_within(const fb::Sample& sample, uint64_t port_bytes) {
  const uint32_t width = sample.picture_width();
  const uint32_t height = sample.picture_height();
  if (width == 0 || height == 0 || width > OCRC_MAX_SIDE || height > OCRC_MAX_SIDE) return false;
  const uint64_t row = plane_shape(sample.format(), 0, width, height).row_bytes();
  if (sample.picture_stride() < row) return false;
  const uint32_t gaps = plane_count(sample.format()) == 1 ? height - 1 : height;
  return sample.picture_offset() + picture_bytes(sample.format(), width, height) +
             gaps * (sample.picture_stride() - row) <=
         port_bytes;
}

Fault check_test_samples(const fb::Program& program, Span<const uint8_t> samples,
                         uint64_t picture_bytes) {
  BatchSize earlier{0, 0, program.self_test()->cross()};
  for (const uint32_t granules : span_of(program.self_test()->item_granules())) {
    const uint64_t offset = sample_offset(program, earlier);
    ++earlier.items;
    earlier.granules += granules;
    fb::Sample sample;
    OCRC_RULE(offset + sizeof(sample) <= samples.size(), "a self-test lacks samples");
    std::memcpy(&sample, samples.data() + offset, sizeof(sample));
    OCRC_RULE(
        known(sample.format()) && known(sample.encoding()) && lies_within(sample, picture_bytes),
        "a self-test's sample lies outside its picture");
    OCRC_RULE(sample.has_ribs() == 0 ||
                  (takes_ribs(program) &&
                   sample.valid_width() - 1 < uint64_t{granules} * program.cell_width()),
              "a self-test's sample lacks its ribs");
  }
  return nullptr;
}

Fault check_test_inputs(const fb::Program& program, const BatchSize& size) {
  const auto& inputs = *program.self_test()->inputs();
  uint32_t used = 0;
  uint64_t picture_bytes = 0;
  Span<const uint8_t> samples;
  for (const fb::Port* port : *program.ports()) {
    if (port->output()) continue;
    OCRC_RULE(used < inputs.size(), "a self-test lacks an input");
    const Span<const uint8_t> bytes = span_of(inputs[used++]->bytes());
    const uint64_t room =
        is_picture(*port) ? kMaxPictureBytes : evaluate(*port->bytes(), size) + kPortSlack;
    OCRC_RULE(bytes.size() <= room, "a self-test's input is larger than its port");
    if (is_picture(*port)) picture_bytes = bytes.size();
    if (std::strcmp(port->name()->c_str(), "samples") == 0) samples = bytes;
  }
  return takes_pictures(program) ? check_test_samples(program, samples, picture_bytes) : nullptr;
}

Fault check_self_test(const fb::Plan& plan, const fb::Program& program) {
  const fb::SelfTest& test = *program.self_test();
  const Batch batch{span_of(test.item_granules()), test.cross()};
  uint64_t cells = 0;
  for (const uint32_t granules : batch.item_granules) {
    const uint64_t item_cells = uint64_t{granules} * batch.cross;
    OCRC_RULE(item_cells != 0 && item_cells <= kMaxTestCells, "a self-test's item is invalid");
    cells += item_cells;
  }
  OCRC_RULE(cells != 0 && cells <= std::min<uint64_t>(program.max_cells(), kMaxTestCells) &&
                (program.batched() || batch.item_granules.size() == 1),
            "a self-test's batch does not fit its program");
  const size_t allowed = span_of(test.allowed()).size();
  OCRC_RULE(allowed == 0 || allowed == allowed_words(plan, program),
            "a self-test's allowed classes are not the dictionary's");
  OCRC_RULES(check_test_inputs(program, batch.size()));
  for (const fb::Check* check : *test.checks()) {
    const fb::Binding& where = *check->where();
    OCRC_RULES(check_binding(where, plan, program));
    uint64_t room = where.space() == fb::Space::Arena ? where.size() * cells : 0;
    if (where.space() == fb::Space::Port && program.ports()->Get(where.index())->output()) {
      room = evaluate(*program.ports()->Get(where.index())->bytes(), batch.size());
    }
    OCRC_RULE(known(check->element()) && !check->expected()->empty() &&
                  uint64_t{check->expected()->size()} * element_bytes(check->element()) <= room,
              "a self-test checks memory that its program does not write");
  }
  return nullptr;
}

Fault check_program(const fb::Plan& plan, const fb::Variant& variant, const fb::Program& program) {
  OCRC_RULE(find_program(variant, program.name()->c_str()) == &program,
            "two programs share a name");
  OCRC_RULE(known(program.loading()), "a program's way of loading is unknown");
  const bool sampled = takes_pictures(program);
  OCRC_RULE(program.max_cells() != 0 && program.arena_bytes_per_cell() <= kMaxBytesPerCell,
            "a program's size is invalid");
  const fb::Port* before = nullptr;
  for (const fb::Port* port : *program.ports()) {
    OCRC_RULE(known(port->element()) && valid(*port->bytes()), "a port's size is invalid");
    OCRC_RULE(!is_picture(*port) || !port->output(), "an output has no size");
    if (!sampled) OCRC_RULES(check_tensor_port(*port, before));
    before = port;
  }
  if (sampled) OCRC_RULES(check_sampled_ports(program));
  OCRC_RULES(check_steps(plan, variant, program));
  OCRC_RULES(check_loops(plan, program));
  return program.self_test() != nullptr ? check_self_test(plan, program) : nullptr;
}

Fault check_variant(const fb::Plan& plan, const fb::Variant& variant) {
  OCRC_RULE(known(variant.backend()), "a variant's back end is unknown");
  const fb::Variant& first = *plan.variants()->Get(0);
  OCRC_RULE(variant.programs()->size() == first.programs()->size(), "a variant lacks a program");
  for (const fb::Program* program : *variant.programs()) {
    OCRC_RULE(find_program(first, program->name()->c_str()) != nullptr,
              "a variant lacks a program");
    OCRC_RULES(check_program(plan, variant, *program));
  }
  for (const fb::Pipeline* pipeline : *variant.pipelines()) {
    OCRC_RULES(check_pipeline(*pipeline, *variant.requirements()));
  }
  return nullptr;
}

}  // namespace

bool is_exactly(const fb::Extent& extent, uint64_t count, fb::Per per) {
  const bool same =
      extent.per() == per || (per == fb::Per::Granule && extent.per() == fb::Per::Cell);
  return same && extent.count() == count * extent.divisor();
}

const fb::Extent* port_bytes(const fb::Program& program, const char* name, bool output) {
  const uint32_t index = find_port(program, name, output);
  return index == kNone ? nullptr : program.ports()->Get(index)->bytes();
}

bool holds_per_item(const fb::Extent* bytes, uint64_t count, const fb::Program& program) {
  if (bytes == nullptr) return false;
  return bytes->count() >= count * bytes->divisor() &&
         (bytes->per() == fb::Per::Item || bytes->per() == fb::Per::Granule ||
          bytes->per() == fb::Per::Cell || !program.batched());
}

Fault check_variants(const fb::Plan& plan) {
  OCRC_RULE(!plan.variants()->empty(), "it has no variant");
  OCRC_RULE(plan.code_slots() <= packed_spirv::kMaxSlots, "a kernel is not SPIR-V");
  for (uint32_t i = 0; i < size_of(plan.matrices()); ++i) {
    OCRC_RULE(plan.matrices()->Get(i)->element() <= fb::Element::F16, "a matrix is not of floats");
  }
  for (const fb::Blob* blob : *plan.weights()) OCRC_RULES(check_blob(*blob, plan));
  for (const fb::Variant* variant : *plan.variants()) OCRC_RULES(check_variant(plan, *variant));
  return nullptr;
}

}  // namespace ocrc::runtime
