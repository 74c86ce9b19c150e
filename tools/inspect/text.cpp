#include <map>

#include "sdk/outputs/unicode.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"
#include "tools/inspect/description.h"
#include "tools/inspect/drawings.h"

namespace ocrc::tools {

std::string plain(const sdk::Json& value) {
  if (!value.is_array())
    return value.is_string() ? sdk::printable(value.get<std::string>()) : value.dump();
  std::vector<std::string> items;
  for (const sdk::Json& item : value) items.push_back(plain(item));
  return "[" + sdk::join(items, ", ") + "]";
}

std::string settings_text(const sdk::Json& settings) {
  std::vector<std::string> items;
  for (const auto& [key, value] : settings.items()) {
    if (value == true) items.push_back(key);
    if (value.is_array() || (value.is_number() && value != 0)) {
      items.push_back(key + " " + plain(value));
    }
  }
  return items.empty() ? "nothing special" : sdk::join(items, ", ");
}

std::string kernels_text(const sdk::Json& variant) {
  const bool full = variant["full_precision"] == true;
  if (variant["backend"] == "cpu") return full ? "FP32" : "FP32 with BF16 or int8 products";
  return std::format("{}, {} pipelines", full ? "FP32" : "FP16", variant["pipelines"].size());
}

std::string cell_text(const sdk::Json& program) {
  return program["cell_width"] == 0 || program["name"] == "network"
             ? "cell"
             : plain(program["cell_width"]) + "x" + plain(program["cell_height"]);
}

std::string parts_text(const sdk::Json& plan) {
  std::vector<std::string> items;
  for (const auto& [key, bytes] : plan["bytes_by_part"].items()) {
    if (bytes == 0) continue;
    std::string name = key;
    std::ranges::replace(name, '_', '-');
    items.push_back(std::format("{} {} ({:.0f}%)", name, size_text(bytes),
                                100 * bytes.get<double>() / plan["bytes"].get<double>()));
  }
  return sdk::join(items, ", ");
}

namespace {

std::string always_wide_text(const sdk::Json& layers) {
  std::map<std::string, int> counts;
  for (const sdk::Json& layer : layers) ++counts[plain(layer["kind"])];
  std::vector<std::string> items;
  for (const auto& [kind, count] : counts) items.push_back(std::format("{} {}", count, kind));
  return items.empty()
             ? ""
             : "    always wide, as sums or single pixels: " + sdk::join(items, ", ") + "\n";
}

std::string program_text(const sdk::Json& program, bool with_steps) {
  std::string text =
      std::format("  {}: {} steps in {} levels; for each {}, {:.1f} MFLOP and {:.1f} KiB of arena",
                  plain(program["name"]), program["steps"].size(), plain(program["levels"]),
                  cell_text(program), program["flops_per_cell"].get<double>() / 1e6,
                  program["arena_bytes_per_cell"].get<double>() / 1024);
  if (const sdk::Json& peak = program["peak_live_bytes_per_cell"]; !peak.is_null()) {
    text += std::format(" ({:.1f} live at most)", peak.get<double>() / 1024);
  }
  text += "\n";
  for (const sdk::Json& port : program["ports"]) {
    if (!port.contains("shape")) continue;
    text += std::format("    {} {} {}\n", port["output"] == true ? "output" : "input",
                        plain(port["name"]), plain(port["shape"]));
  }
  for (const sdk::Json& layer : program["kept_wide"]) {
    text += std::format("    kept wide, in FP32: {} {}: {}\n", plain(layer["kind"]),
                        plain(layer["nodes"]), plain(layer["reason"]));
  }
  text += always_wide_text(program["always_wide"]);
  for (const sdk::Json& step : with_steps ? program["steps"] : sdk::Json::array()) {
    text += std::format("    {:>4}  {} [{}]{}\n", plain(step["level"]), plain(step["label"]),
                        plain(step["pipeline"]),
                        step["nodes"].empty() ? "" : " from " + plain(step["nodes"]));
  }
  return text;
}

}  // namespace

std::string plan_text(const sdk::Json& plan, bool with_steps) {
  std::string text = std::format("plan format {}, {:.1f} MiB\n", plain(plan["format_version"]),
                                 sdk::mebibytes(plan["bytes"]));
  text += "  " + parts_text(plan) + "\n";
  for (const auto& [key, value] : plan["provenance"].items()) {
    text += std::format("  {}: {}\n", sdk::printable(key), plain(value));
  }
  if (!plan["ocr"].is_null()) text += std::format("  {}\n", settings_text(plan["ocr"]));
  for (const sdk::Json& variant : plan["variants"]) {
    text += std::format("\nvariant {}: {}, {:.1f} MiB of weights\n  needs {}\n",
                        plain(variant["target"]), kernels_text(variant),
                        sdk::mebibytes(variant["weight_bytes"]),
                        settings_text(variant["requirements"]));
    for (const sdk::Json& program : variant["programs"]) text += program_text(program, with_steps);
  }
  return text;
}

}  // namespace ocrc::tools
