#include "tools/inspect/description.h"

#include <algorithm>
#include <format>
#include <set>

#include "runtime/internals.h"
#include "sdk/engine/plan_facts.h"
#include "sdk/support/text.h"
#include "tools/inspect/memory_plan.h"
#include "tools/inspect/sizes.h"

namespace ocrc::tools {
namespace {

// A fixed size is a number. Others read as "N" for the batch, or "32k" for any multiple of 32.
sdk::Json describe(const fb::Dimension& dimension) {
  if (dimension.per() == fb::Per::One) return dimension.count();
  const std::string factor = dimension.count() == 1 ? "" : std::to_string(dimension.count());
  return factor + (dimension.per() == fb::Per::Item ? "N" : "k");
}

sdk::Json describe(const fb::Port& port) {
  sdk::Json facts = {{"name", port.name()->str()},
                     {"output", port.output()},
                     {"element", sdk::lower_case(fb::EnumNameElement(port.element()))}};
  if (port.scalar() != fb::Scalar::Float32)
    facts["element"] = sdk::lower_case(fb::EnumNameScalar(port.scalar()));
  if (port.shape() != nullptr) {
    for (const fb::Dimension* dimension : *port.shape()) {
      facts["shape"].push_back(describe(*dimension));
    }
  }
  return facts;
}

// Empty unless FP16 would have saved something, and was refused.
std::string why_wide(const fb::Layer& layer) {
  switch (layer.width()) {
    case fb::Width::TooLarge:
      return std::format("its values reach {:.5g}, too near FP16's limit", layer.peak());
    case fb::Width::TooSmall:
      return std::format("too many of its values are near zero; the largest is {:.2g}",
                         layer.peak());
    case fb::Width::WideWeights:
      return "its weights are outside FP16's safe range";
    case fb::Width::Exact:
      return "it is an index or an integer, is compared, or is in a loop";
    case fb::Width::WideNeighbour:
      return "it is concatenated with a wide tensor";
    default:
      return "";
  }
}

// In an FP16 variant, whatever its values.
bool is_always_wide(const fb::Layer& layer) {
  static const std::set<std::string> kSumming{"attention", "channel_mean", "channel_sum",
                                              "layer_norm", "softmax"};
  return layer.width() == fb::Width::OnePixel ||
         (layer.width() != fb::Width::NotChosen && kSumming.contains(layer.kind()->str()));
}

void add_wide_layers(const fb::Step& step, size_t index, sdk::Json& kept, sdk::Json& always) {
  if (step.source() == nullptr) return;
  for (const fb::Layer* layer : *step.source()->layers()) {
    sdk::Json facts{{"step", index}, {"kind", layer->kind()->str()}, {"nodes", sdk::Json::array()}};
    for (const flatbuffers::String* node : *layer->nodes()) facts["nodes"].push_back(node->str());
    if (const std::string reason = why_wide(*layer); !reason.empty()) {
      facts["reason"] = reason;
      kept.push_back(facts);
    } else if (is_always_wide(*layer)) {
      const bool is_sum = layer->width() != fb::Width::OnePixel || facts["kind"] == "mean";
      facts["reason"] = is_sum ? "its sums may overflow FP16" : "it has one pixel an item";
      // A mean is begun in one step and finished in another.
      const auto same = [&](const sdk::Json& other) {
        return other["kind"] == facts["kind"] && other["nodes"] == facts["nodes"];
      };
      if (std::ranges::none_of(always, same)) always.push_back(facts);
    }
  }
}

sdk::Json buffers_of(const fb::Step& step, bool written) {
  std::set<uint32_t> buffers;
  for (uint32_t i = 0; step.source() != nullptr && i < step.bindings()->size(); ++i) {
    const fb::Binding& binding = *step.bindings()->Get(i);
    const bool writes = (step.source()->writes() >> i & 1) != 0;
    if (binding.space() == fb::Space::Arena && writes == written) buffers.insert(binding.index());
  }
  return buffers;
}

sdk::Json describe_result(const fb::Step& step) {
  if (step.source() == nullptr || step.source()->result() == nullptr) return {};
  const fb::StoredTensor& tensor = *step.source()->result();
  return {{"element", sdk::lower_case(fb::EnumNameElement(tensor.element()))},
          {"pixels_per_cell", tensor.pixels()->count()},
          {"channels", tensor.channels()}};
}

sdk::Json describe(const ArenaBuffers& buffers) {
  sdk::Json described = sdk::Json::array();
  for (const auto& [index, buffer] : buffers) {
    described.push_back({{"buffer", index},
                         {"offset", buffer.offset},
                         {"bytes", buffer.bytes},
                         {"first_level", buffer.first_level},
                         {"last_level", buffer.last_level},
                         {"first_step", buffer.first_step}});
  }
  return described;
}

sdk::Json typical_batch(const fb::TypicalBatch* batch) {
  if (batch == nullptr) return nullptr;
  return {{"items", batch->items()}, {"granules", batch->granules()}, {"cross", batch->cross()}};
}

sdk::Json describe(const fb::Program& program, const fb::Variant& variant) {
  sdk::Json ports = sdk::Json::array();
  for (const fb::Port* port : *program.ports()) {
    if (port->role() == fb::Role::Tensor) ports.push_back(describe(*port));
  }
  sdk::Json steps = sdk::Json::array();
  std::set<uint32_t> levels;
  double flops = 0;
  sdk::Json kept_wide = sdk::Json::array();
  sdk::Json always_wide = sdk::Json::array();
  for (const fb::Step* step : *program.steps()) {
    add_wide_layers(*step, steps.size(), kept_wide, always_wide);
    steps.push_back({{"label", step->label()->str()},
                     {"pipeline", runtime::kernel_name(variant, *step)},
                     {"level", step->level()},
                     {"tuning_key", flatbuffers::GetString(step->tuning_key())},
                     {"tile", flatbuffers::GetString(step->tile())},
                     {"flops_per_cell", step->flops_per_cell()},
                     {"bytes_per_cell", step->bytes_per_cell()},
                     {"nodes", nodes_of(*step)},
                     {"reads", buffers_of(*step, false)},
                     {"writes", buffers_of(*step, true)},
                     {"result", describe_result(*step)}});
    levels.insert(step->level());
    flops += step->flops_per_cell();
  }
  const ArenaBuffers buffers = arena_buffers(program);
  return {{"name", program.name()->str()},
          {"ports", ports},
          {"cell_width", program.cell_width()},
          {"cell_height", program.cell_height()},
          {"max_cells", program.max_cells()},
          {"takes", runtime::takes_pictures(program) ? "pictures" : "tensors"},
          {"loads", runtime::loads_at_start(program) ? "at_start" : "on_first_use"},
          {"typical_batch", typical_batch(program.typical())},
          {"arena_bytes_per_cell", program.arena_bytes_per_cell()},
          {"peak_live_bytes_per_cell",
           has_sources(program) ? sdk::Json(peak_live_bytes(buffers)) : sdk::Json()},
          {"flops_per_cell", flops},
          {"levels", levels.size()},
          {"steps", steps},
          {"kept_wide", kept_wide},
          {"always_wide", always_wide},
          {"buffers", describe(buffers)}};
}

sdk::Json describe(const fb::Requirements& needs) {
  sdk::Json matrix;
  if (const fb::MatrixShape* shape = needs.matrix()) matrix = {shape->m(), shape->n(), shape->k()};
  return {{"vulkan_minor", needs.vulkan_minor()},
          {"vendor_id", needs.vendor_id()},
          {"float16", needs.float16()},
          {"matrix", matrix},
          {"half_accumulator", needs.half_accumulator()},
          {"subgroup_size", needs.subgroup_size()},
          {"workgroup_invocations", needs.workgroup_invocations()},
          {"shared_bytes", needs.shared_bytes()},
          {"storage_buffers", needs.storage_buffers()},
          {"push_bytes", needs.push_bytes()},
          {"texel_elements", needs.texel_elements()}};
}

uint64_t weight_bytes(const fb::Plan& plan, const fb::Variant& variant) {
  std::set<uint32_t> used;
  std::set<uint32_t> matrices;  // which a CPU variant names itself
  for (const fb::Program* program : *variant.programs()) {
    for (const fb::Step* step : *program->steps()) {
      for (const fb::Binding* binding : *step->bindings()) {
        if (binding->space() == fb::Space::Weights) used.insert(binding->index());
      }
      if (variant.backend() != fb::Backend::Cpu) continue;
      for (const fb::CpuOperation* operation : *step->cpu()->operations()) {
        if (const auto* product = operation->kernel_as_CpuProduct())
          matrices.insert(product->matrix());
        if (const auto* depthwise = operation->kernel_as_CpuDepthwise())
          matrices.insert(depthwise->matrix());
      }
    }
  }
  uint64_t bytes = 0;
  for (const uint32_t index : used) bytes += runtime::bound_size(*plan.weights()->Get(index));
  for (const uint32_t index : matrices) bytes += plan.matrices()->Get(index)->bytes()->size();
  return bytes;
}

sdk::Json describe(const fb::Variant& variant, const fb::Plan& plan) {
  sdk::Json pipelines = sdk::Json::array();
  for (const fb::Pipeline* pipeline : *variant.pipelines()) {
    pipelines.push_back({{"name", pipeline->name()->str()},
                         {"spirv_bytes", runtime::spirv_words(*pipeline) * sizeof(uint32_t)}});
  }
  sdk::Json programs = sdk::Json::array();
  for (const fb::Program* program : *variant.programs()) {
    programs.push_back(describe(*program, variant));
  }
  return {{"target", variant.target()->str()},
          {"backend", sdk::lower_case(fb::EnumNameBackend(variant.backend()))},
          {"full_precision", variant.full_precision()},
          {"rounded_weights", variant.rounded_weights()},
          {"requirements", describe(*variant.requirements())},
          {"weight_bytes", weight_bytes(plan, variant)},
          {"pipelines", pipelines},
          {"programs", programs}};
}

}  // namespace

std::vector<std::string> nodes_of(const fb::Step& step) {
  std::vector<std::string> names;
  if (step.source() == nullptr) return names;
  for (const fb::Layer* layer : *step.source()->layers()) {
    for (const flatbuffers::String* node : *layer->nodes()) {
      if (std::ranges::count(names, node->str()) == 0) names.push_back(node->str());
    }
  }
  return names;
}

sdk::Json describe_plan(const fb::Plan& plan, size_t bytes) {
  sdk::Json ocr;
  if (const fb::OcrSettings* settings = plan.ocr()) {
    ocr = {{"classes", settings->characters()->size()},
           {"pixel_threshold", sdk::rounded(settings->pixel_threshold(), 6)},
           {"box_threshold", sdk::rounded(settings->box_threshold(), 6)},
           {"unclip_ratio", sdk::rounded(settings->unclip_ratio(), 6)},
           {"squeeze", sdk::rounded(settings->squeeze(), 6)}};
  }
  sdk::Json variants = sdk::Json::array();
  for (const fb::Variant* variant : *plan.variants()) variants.push_back(describe(*variant, plan));
  return {{"format_version", plan.format_version()},
          {"bytes", bytes},
          {"bytes_by_part", bytes_by_part(plan, bytes)},
          {"provenance", sdk::provenance_of(plan)},
          {"ocr", ocr},
          {"variants", variants}};
}

}  // namespace ocrc::tools
