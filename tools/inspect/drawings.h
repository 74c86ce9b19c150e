// The SVG in the HTML report. Each takes a program of describe_plan().
#pragma once

#include <string>
#include <vector>

#include "sdk/support/json.h"

namespace ocrc::tools {

// The graph, cut into a strip for each step: a dot, and a line down from it for each buffer that a
// later step will read. A strip stretches to the height of its row.
struct GraphStrips {
  int width = 0;
  std::vector<std::string> strips;
};
GraphStrips draw_graph(const sdk::Json& program);

// Each buffer as a box, by level and offset. It links to `anchor`-N, the row of its first step.
std::string draw_memory(const sdk::Json& program, const std::string& anchor);

// "f16", "f32", "wide" for a step with a layer that was kept wide, or "other".
std::string tone_of_step(const sdk::Json& program, size_t step);

std::string size_text(double bytes);

}  // namespace ocrc::tools
