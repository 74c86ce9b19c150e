// The options of `ocrc read` that `ocrc serve` has too, or that it takes with each request.
#pragma once

#include "tools/command_line/options.h"

namespace ocrc::tools {

void add_model_or_plan(CLI::App& command, std::string& model, std::filesystem::path& plan);
void add_pdf_resolution(CLI::App& command, std::optional<double>& dpi);
void add_read_choices(CLI::App& command, sdk::ReadChoices& choices);

// Unlike CLI::Range, refuses NaN.
CLI::Validator within(double least, double most);

void add_serve(CLI::App& app);

}  // namespace ocrc::tools
