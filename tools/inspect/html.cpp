// The report: one file, with no script and nothing to fetch.
#include "sdk/outputs/append.h"
#include "sdk/outputs/unicode.h"
#include "tools/inspect/description.h"
#include "tools/inspect/drawings.h"

namespace ocrc::tools {
namespace {

constexpr const char* kHead = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; font: 14px/20px system-ui, sans-serif }
body { max-width: 84em; margin: 1.5em auto; padding: 0 1em }
h1, h2 { line-height: 1.3; overflow-wrap: anywhere }
h2 { margin-top: 2em; padding-top: 1em; border-top: 1px solid #8886 }
summary { margin: 1em 0; font-weight: bold; cursor: pointer }
table { border-collapse: collapse }
th, td { padding: 4px 8px; text-align: left; vertical-align: top }
th { white-space: nowrap }
.names { font: 12px/20px ui-monospace, monospace; overflow-wrap: anywhere }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums }
.scroll { overflow-x: auto }
.steps { width: 100%; min-width: 60em }
.steps .names { width: 45% }
.steps tr:nth-child(even) { background: #8881 }
.steps tr:target { background: #fc04 }
.graph { position: relative; padding: 0 }
.graph svg { position: absolute; inset: 0; width: 100%; height: 100% }
.graph path, .graph line { fill: none; stroke: #888; stroke-width: 1.5 }
.f16 { --tone: #1a7fd4 } .f32 { --tone: #2a9d6f } .wide { --tone: #e07000 } .other { --tone: #999 }
circle, .memory rect { fill: var(--tone) }
.key::before { content: "\25CF "; margin: 0 .3em 0 1em; color: var(--tone) }
.memory rect { stroke: Canvas; stroke-width: .5 }
.memory a:hover rect { fill-opacity: .6 }
.memory .arena { fill: #8882 }
.memory .peak { stroke: CanvasText; stroke-dasharray: 6 4 }
.memory text { fill: CanvasText; font-size: 11px }
</style>
)";

constexpr const char* kKey =
    R"(<span class="key f16">FP16</span><span class="key f32">FP32</span>)"
    R"(<span class="key wide">kept wide</span><span class="key other">partial results or an output</span>)";

std::string escaped(const sdk::Json& value) { return sdk::markup_escaped(plain(value)); }

std::string names(const sdk::Json& nodes) {
  std::string html;
  for (const sdk::Json& node : nodes)
    sdk::append(html, "{}<bdi>{}</bdi>", html.empty() ? "" : ", ", escaped(node));
  return html;
}

std::string memory_section(const sdk::Json& program, const std::string& anchor) {
  if (program["buffers"].empty()) return "";
  const double arena = program["arena_bytes_per_cell"];
  const double peak = program["peak_live_bytes_per_cell"];
  return std::format(
      "<h4>Memory plan</h4>\n<p>The arena is {}, {:.1f}% over the peak of live tensors (dashed), "
      "which is {}. {}</p>\n{}\n",
      size_text(arena), 100 * (arena / peak - 1), size_text(peak), kKey,
      draw_memory(program, anchor));
}

std::string wide_section(const char* heading, const sdk::Json& layers, const std::string& anchor,
                         bool open) {
  if (layers.empty()) return "";
  std::string html = std::format("<details{}>\n<summary>{}: {}</summary>\n<table>\n",
                                 open ? " open" : "", heading, layers.size());
  for (const sdk::Json& layer : layers) {
    sdk::append(html, R"(<tr><td class="number"><a href="#{0}-{1}">step {1}</a></td><td>{2}</td>)",
                anchor, plain(layer["step"]), escaped(layer["kind"]));
    sdk::append(html, "<td class=\"names\">{}</td><td>{}</td></tr>\n", names(layer["nodes"]),
                escaped(layer["reason"]));
  }
  return html + "</table>\n</details>\n";
}

std::string result_text(const sdk::Json& result) {
  if (result.is_null()) return "";
  return std::format("{}&times;{} {}", plain(result["pixels_per_cell"]), plain(result["channels"]),
                     escaped(result["element"]));
}

std::string graph_section(const sdk::Json& program, const std::string& anchor) {
  const GraphStrips graph = draw_graph(program);
  std::string html = "<h4>Fused graph</h4>\n<div class=\"scroll\"><table class=\"steps\">\n";
  sdk::append(html, R"(<tr><th style="width:{0}px;min-width:{0}px;padding:0"></th>)", graph.width);
  html += R"(<th class="number">step</th><th class="number">level</th><th>computes</th>)"
          R"(<th>from these ONNX nodes</th><th class="number">pixels&times;channels</th>)"
          "<th class=\"number\">MFLOP</th><th>pipeline</th></tr>\n";
  for (size_t index = 0; index < graph.strips.size(); ++index) {
    const sdk::Json& step = program["steps"][index];
    sdk::append(html, R"(<tr id="{}-{}"><td class="graph"><svg>{}</svg></td>)", anchor, index,
                graph.strips[index]);
    sdk::append(html, R"(<td class="number">{}</td><td class="number">{}</td><td>{}</td>)", index,
                plain(step["level"]), escaped(step["label"]));
    sdk::append(html, R"(<td class="names">{}</td><td class="number">{}</td>)",
                names(step["nodes"]), result_text(step["result"]));
    sdk::append(html, "<td class=\"number\">{:.3f}</td><td title=\"{}\">{}</td></tr>\n",
                step["flops_per_cell"].get<double>() / 1e6, escaped(step["tile"]),
                escaped(step["pipeline"]));
  }
  return html + "</table></div>\n";
}

std::string program_section(const sdk::Json& program, const std::string& anchor, bool open) {
  std::string html;
  sdk::append(
      html, "<details{}>\n<summary>{}: {} steps in {} levels; figures are for each {}</summary>\n",
      open ? " open" : "", escaped(program["name"]), program["steps"].size(),
      plain(program["levels"]), cell_text(program));
  for (const sdk::Json& port : program["ports"]) {
    if (!port.contains("shape")) continue;
    sdk::append(html, "<div>{} <bdi>{}</bdi> {}</div>\n",
                port["output"] == true ? "output" : "input", escaped(port["name"]),
                escaped(port["shape"]));
  }
  if (program["peak_live_bytes_per_cell"].is_null()) {
    html += "<p>Compile this plan again to see its graph, its origins and its memory.</p>\n";
  }
  return html + memory_section(program, anchor) +
         wide_section("Layers kept wide for their range", program["kept_wide"], anchor, true) +
         wide_section("Layers that are always wide", program["always_wide"], anchor, false) +
         graph_section(program, anchor) + "</details>\n";
}

}  // namespace

std::string plan_html(const sdk::Json& plan, const std::string& title) {
  std::string html = kHead;
  sdk::append(html, "<title>{0}</title>\n</head>\n<body>\n<h1>{0}</h1>\n",
              sdk::markup_escaped(title));
  sdk::append(html, "<p>Plan format {}, {}: {}.</p>\n", plain(plan["format_version"]),
              size_text(plan["bytes"]), parts_text(plan));
  html += "<details>\n<summary>Sources and options</summary>\n<table>\n";
  for (const auto& [key, value] : plan["provenance"].items()) {
    sdk::append(html, "<tr><th>{}</th><td class=\"names\">{}</td></tr>\n", sdk::markup_escaped(key),
                escaped(value));
  }
  html += "</table>\n</details>\n";
  for (size_t index = 0; index < plan["variants"].size(); ++index) {
    const sdk::Json& variant = plan["variants"][index];
    sdk::append(html, "<h2>Variant {}</h2>\n<p>{}, {} of weights. It needs {}.</p>\n",
                escaped(variant["target"]), kernels_text(variant),
                size_text(variant["weight_bytes"]),
                sdk::markup_escaped(settings_text(variant["requirements"])));
    for (const sdk::Json& program : variant["programs"]) {
      html += program_section(program, std::format("v{}-{}", index, escaped(program["name"])),
                              index == 0);
    }
  }
  return html + "</body>\n</html>\n";
}

}  // namespace ocrc::tools
