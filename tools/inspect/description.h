// All that `inspect` shows of a plan. The text and the HTML are made from this JSON, so that the
// three cannot disagree.
#pragma once

#include <string>
#include <vector>

#include "schemas/plan_generated.h"
#include "sdk/support/json.h"

namespace ocrc::tools {

sdk::Json describe_plan(const fb::Plan& plan, size_t bytes);

// The ONNX nodes that a step computes, each once.
std::vector<std::string> nodes_of(const fb::Step& step);

// A value of the description, as a reader would write it.
std::string plain(const sdk::Json& value);
// The members of an object that are set, in one line.
std::string settings_text(const sdk::Json& settings);
// Such as "FP16, 40 pipelines".
std::string kernels_text(const sdk::Json& variant);
// Such as "weights 3.4 MiB (77%), kernels 250.0 KiB (5%)".
std::string parts_text(const sdk::Json& plan);
// Such as "32x32", or "cell".
std::string cell_text(const sdk::Json& program);

std::string plan_text(const sdk::Json& plan, bool with_steps);
std::string plan_html(const sdk::Json& plan, const std::string& title);

}  // namespace ocrc::tools
