#include <set>

#include "schemas/plan_generated.h"
#include "tools/commands/commands.h"
#include "tools/engine/plan_file.h"
#include "tools/support/json.h"
#include "tools/support/text.h"

namespace ocrc::tools {
namespace {

// A fixed size is a number. Others read as "N" for the batch, or "32k" for any multiple of 32.
Json describe(const fb::Dimension& dimension) {
  if (dimension.per() == fb::Per::One) return dimension.count();
  const std::string factor = dimension.count() == 1 ? "" : std::to_string(dimension.count());
  return factor + (dimension.per() == fb::Per::Item ? "N" : "k");
}

Json describe(const fb::Port& port) {
  Json facts = {{"name", port.name()->str()},
                {"output", port.output()},
                {"element", lower_case(fb::EnumNameElement(port.element()))}};
  if (port.shape() != nullptr) {
    for (const fb::Dimension* dimension : *port.shape()) {
      facts["shape"].push_back(describe(*dimension));
    }
  }
  return facts;
}

Json describe(const fb::Program& program, const fb::Variant& variant) {
  Json ports = Json::array();
  for (const fb::Port* port : *program.ports()) ports.push_back(describe(*port));
  Json steps = Json::array();
  std::set<uint32_t> levels;
  double flops = 0;
  for (const fb::Step* step : *program.steps()) {
    steps.push_back({{"label", step->label()->str()},
                     {"pipeline", variant.pipelines()->Get(step->pipeline())->name()->str()},
                     {"level", step->level()},
                     {"tuning_key", flatbuffers::GetString(step->tuning_key())},
                     {"tile", flatbuffers::GetString(step->tile())},
                     {"flops_per_cell", step->flops_per_cell()},
                     {"bytes_per_cell", step->bytes_per_cell()}});
    levels.insert(step->level());
    flops += step->flops_per_cell();
  }
  return {{"name", program.name()->str()},
          {"ports", ports},
          {"cell_width", program.cell_width()},
          {"cell_height", program.cell_height()},
          {"max_cells", program.max_cells()},
          {"arena_bytes_per_cell", program.arena_bytes_per_cell()},
          {"flops_per_cell", flops},
          {"levels", levels.size()},
          {"steps", steps}};
}

Json describe(const fb::Requirements& needs) {
  Json matrix;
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
  for (const fb::Program* program : *variant.programs()) {
    for (const fb::Step* step : *program->steps()) {
      for (const fb::Binding* binding : *step->bindings()) {
        if (binding->space() == fb::Space::Weights) used.insert(binding->index());
      }
    }
  }
  uint64_t bytes = 0;
  for (const uint32_t index : used) bytes += plan.weights()->Get(index)->bytes()->size();
  return bytes;
}

Json describe(const fb::Variant& variant, const fb::Plan& plan) {
  Json pipelines = Json::array();
  for (const fb::Pipeline* pipeline : *variant.pipelines()) {
    pipelines.push_back({{"name", pipeline->name()->str()},
                         {"spirv_bytes", pipeline->spirv()->size() * sizeof(uint32_t)}});
  }
  Json programs = Json::array();
  for (const fb::Program* program : *variant.programs()) {
    programs.push_back(describe(*program, variant));
  }
  return {{"target", variant.target()->str()},
          {"full_precision", variant.full_precision()},
          {"requirements", describe(*variant.requirements())},
          {"weight_bytes", weight_bytes(plan, variant)},
          {"pipelines", pipelines},
          {"programs", programs}};
}

Json describe(const PlanFile& file) {
  const fb::Plan& plan = file.plan();
  Json provenance = Json::object();
  for (const fb::Fact* fact : *plan.provenance()) {
    provenance[fact->key()->str()] = fact->value()->str();
  }
  Json ocr;
  if (const fb::OcrSettings* settings = plan.ocr()) {
    ocr = {{"classes", settings->characters()->size()},
           {"pixel_threshold", rounded(settings->pixel_threshold(), 6)},
           {"box_threshold", rounded(settings->box_threshold(), 6)},
           {"unclip_ratio", rounded(settings->unclip_ratio(), 6)},
           {"squeeze", rounded(settings->squeeze(), 6)}};
  }
  Json variants = Json::array();
  for (const fb::Variant* variant : *plan.variants()) variants.push_back(describe(*variant, plan));
  return {{"format_version", plan.format_version()},
          {"bytes", file.size()},
          {"provenance", provenance},
          {"ocr", ocr},
          {"variants", variants}};
}

// The text is made from the JSON, so that the two cannot disagree.

std::string plain(const Json& value) {
  if (!value.is_array()) return value.is_string() ? value.get<std::string>() : value.dump();
  std::vector<std::string> items;
  for (const Json& item : value) items.push_back(plain(item));
  return "[" + join(items, ", ") + "]";
}

std::string settings_text(const Json& settings) {
  std::vector<std::string> items;
  for (const auto& [key, value] : settings.items()) {
    if (value == true) items.push_back(key);
    if (value.is_array() || (value.is_number() && value != 0)) {
      items.push_back(key + " " + plain(value));
    }
  }
  return join(items, ", ");
}

std::string program_text(const Json& program, bool with_steps) {
  const std::string cell = program["cell_width"] == 0 || program["name"] == "network"
                               ? "cell"
                               : plain(program["cell_width"]) + "x" + plain(program["cell_height"]);
  std::string text = std::format(
      "  {}: {} steps in {} levels; for each {}, {:.1f} MFLOP and {:.1f} KiB of arena\n",
      plain(program["name"]), program["steps"].size(), plain(program["levels"]), cell,
      program["flops_per_cell"].get<double>() / 1e6,
      program["arena_bytes_per_cell"].get<double>() / 1024);
  for (const Json& port : program["ports"]) {
    if (!port.contains("shape")) continue;
    text += std::format("    {} {} {}\n", port["output"] == true ? "output" : "input",
                        plain(port["name"]), plain(port["shape"]));
  }
  for (const Json& step : with_steps ? program["steps"] : Json::array()) {
    text += std::format("    {:>4}  {} [{}]\n", plain(step["level"]), plain(step["label"]),
                        plain(step["pipeline"]));
  }
  return text;
}

std::string plan_text(const Json& plan, bool with_steps) {
  std::string text = std::format("plan format {}, {:.1f} MiB\n", plain(plan["format_version"]),
                                 mebibytes(plan["bytes"]));
  for (const auto& [key, value] : plan["provenance"].items()) {
    text += std::format("  {}: {}\n", key, plain(value));
  }
  if (!plan["ocr"].is_null()) text += std::format("  {}\n", settings_text(plan["ocr"]));
  for (const Json& variant : plan["variants"]) {
    text +=
        std::format("\nvariant {}: {}, {} pipelines, {:.1f} MiB of weights\n  needs {}\n",
                    plain(variant["target"]), variant["full_precision"] == true ? "FP32" : "FP16",
                    variant["pipelines"].size(), mebibytes(variant["weight_bytes"]),
                    settings_text(variant["requirements"]));
    for (const Json& program : variant["programs"]) text += program_text(program, with_steps);
  }
  return text;
}

}  // namespace

void inspect_command(const InspectArguments& arguments) {
  const Json plan = describe(PlanFile(arguments.plan));
  print(arguments.json ? to_text(plan, 2) : plan_text(plan, arguments.steps));
}

}  // namespace ocrc::tools
