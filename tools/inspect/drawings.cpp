#include "tools/inspect/drawings.h"

#include <algorithm>
#include <map>
#include <optional>

#include "sdk/outputs/append.h"
#include "sdk/outputs/unicode.h"
#include "tools/inspect/description.h"

namespace ocrc::tools {
namespace {

constexpr int kLaneWidth = 14;
constexpr int kDotY = 14;

// The buffer that runs down each lane.
using Lanes = std::vector<std::optional<uint32_t>>;

int lane_x(size_t lane) { return static_cast<int>(lane) * kLaneWidth + kLaneWidth / 2; }

bool holds(const sdk::Json& list, uint32_t buffer) {
  return std::ranges::count(list, sdk::Json(buffer)) > 0;
}

size_t lane_of(const Lanes& lanes, std::optional<uint32_t> buffer) {
  return std::ranges::find(lanes, buffer) - lanes.begin();
}

// Moves the lanes past a step, and returns the lane of its dot.
size_t advance(Lanes& lanes, const sdk::Json& step, const std::vector<uint32_t>& ending) {
  std::optional<size_t> dot;
  for (const uint32_t buffer : ending) {
    if (const size_t lane = lane_of(lanes, buffer); lane < lanes.size()) {
      lanes[lane].reset();
      dot = std::min(dot.value_or(lane), lane);
    }
  }
  if (!dot) dot = lane_of(lanes, std::nullopt);
  for (const uint32_t buffer : step["writes"]) {
    if (lane_of(lanes, buffer) < lanes.size()) continue;
    const size_t lane = *dot < lanes.size() && lanes[*dot] ? lane_of(lanes, std::nullopt) : *dot;
    lanes.resize(std::max(lanes.size(), lane + 1));
    lanes[lane] = buffer;
  }
  return *dot;
}

std::string strip(const Lanes& above, const Lanes& below, const sdk::Json& step, size_t dot) {
  std::string svg;
  const int dot_x = lane_x(dot);
  for (size_t lane = 0; lane < below.size(); ++lane) {
    const int x = lane_x(lane);
    const std::optional<uint32_t> before = lane < above.size() ? above[lane] : std::nullopt;
    if (before && holds(step["reads"], *before)) {
      sdk::append(svg, R"(<path d="M{0} 0Q{0} {2} {1} {2}"/>)", x, dot_x, kDotY);
    }
    const std::optional<uint32_t> after = below[lane];
    if (!after) continue;
    int top = 0;
    if (holds(step["writes"], *after)) {
      sdk::append(svg, R"(<path d="M{1} {2}Q{0} {2} {0} {3}"/>)", x, dot_x, kDotY, kDotY + 10);
      if (before != after) top = kDotY + 10;
    }
    sdk::append(svg, R"(<line x1="{0}" x2="{0}" y1="{1}" y2="100%"/>)", x, top);
  }
  return svg;
}

}  // namespace

std::string size_text(double bytes) {
  if (bytes < 1 << 10) return std::format("{:.0f} B", bytes);
  if (bytes < 1 << 20) return std::format("{:.1f} KiB", bytes / (1 << 10));
  return std::format("{:.1f} MiB", bytes / (1 << 20));
}

std::string tone_of_step(const sdk::Json& program, size_t step) {
  const auto is_own = [&](const sdk::Json& layer) { return layer["step"] == step; };
  if (std::ranges::any_of(program["kept_wide"], is_own)) return "wide";
  const sdk::Json& result = program["steps"][step]["result"];
  if (result.is_null()) return "other";
  return result["element"] == "f16" ? "f16" : "f32";
}

GraphStrips draw_graph(const sdk::Json& program) {
  const sdk::Json& steps = program["steps"];
  std::map<uint32_t, size_t> last_reader;
  for (size_t index = 0; index < steps.size(); ++index) {
    for (const uint32_t buffer : steps[index]["reads"]) last_reader[buffer] = index;
  }
  std::vector<std::vector<uint32_t>> endings(steps.size());
  for (const auto& [buffer, index] : last_reader) endings[index].push_back(buffer);

  GraphStrips graph;
  Lanes lanes;
  for (size_t index = 0; index < steps.size(); ++index) {
    const Lanes above = lanes;
    const size_t dot = advance(lanes, steps[index], endings[index]);
    std::string svg = strip(above, lanes, steps[index], dot);
    sdk::append(svg, R"(<circle class="{}" cx="{}" cy="{}" r="5"/>)", tone_of_step(program, index),
                lane_x(dot), kDotY);
    graph.strips.push_back(std::move(svg));
    graph.width = std::max(graph.width, lane_x(std::max(lanes.size(), dot + 1)));
  }
  return graph;
}

std::string draw_memory(const sdk::Json& program, const std::string& anchor) {
  constexpr double kLeft = 80;
  constexpr double kTop = 12;
  constexpr double kWidth = 910;
  constexpr double kHeight = 260;
  constexpr int kTicks = 4;
  const double arena = program["arena_bytes_per_cell"];
  const double levels = program["steps"].back()["level"].get<double>() + 1;
  const auto x_of = [&](double level) { return kLeft + kWidth * level / levels; };
  const auto y_of = [&](double offset) { return kTop + kHeight * (1 - offset / arena); };

  std::string svg = R"(<svg class="memory" viewBox="0 0 1000 310" role="img" aria-label="Memory">)";
  sdk::append(svg, R"(<rect class="arena" x="{}" y="{}" width="{}" height="{}"/>)", kLeft, kTop,
              kWidth, kHeight);
  for (const sdk::Json& buffer : program["buffers"]) {
    const double offset = buffer["offset"];
    const double bytes = buffer["bytes"];
    const double first = buffer["first_level"];
    const double last = buffer["last_level"];
    const size_t step = buffer["first_step"];
    sdk::append(
        svg,
        R"(<a href="#{}-{}"><rect class="{}" x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}">)",
        anchor, step, tone_of_step(program, step), x_of(first), y_of(offset + bytes),
        x_of(last + 1) - x_of(first), kHeight * bytes / arena);
    sdk::append(svg, "<title>{}, from step {}: {}</title></rect></a>\n", size_text(bytes), step,
                sdk::markup_escaped(plain(program["steps"][step]["label"])));
  }
  sdk::append(svg, R"(<path class="peak" d="M{} {:.2f}h{}"/>)", kLeft,
              y_of(program["peak_live_bytes_per_cell"]), kWidth);
  for (int tick = 0; tick <= kTicks; ++tick) {
    const double offset = arena * tick / kTicks;
    sdk::append(svg, R"(<text x="{}" y="{:.0f}" text-anchor="end">{}</text>)", kLeft - 6,
                y_of(offset) + 4, size_text(offset));
    const double level = std::floor((levels - 1) * tick / kTicks);
    sdk::append(svg, R"(<text x="{:.0f}" y="288" text-anchor="middle">{}</text>)",
                x_of(level + 0.5), level);
  }
  return svg + R"(<text x="535" y="305" text-anchor="middle">level</text></svg>)";
}

}  // namespace ocrc::tools
