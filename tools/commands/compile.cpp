#include <set>

#include "compiler/pipeline.h"
#include "tools/commands/commands.h"
#include "tools/commands/compile_report.h"
#include "tools/models/catalogue.h"
#include "tools/outputs/destination.h"
#include "tools/support/depfile.h"
#include "tools/support/files.h"
#include "tools/support/own_binary.h"

namespace ocrc::tools {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

Paths outputs_of(const CompileArguments& arguments) {
  Paths outputs = {arguments.output, arguments.depfile, arguments.report};
  std::erase(outputs, fs::path());
  return outputs;
}

// Before the compile, which takes seconds.
void check_outputs(const CompileArguments& arguments) {
  std::set<fs::path> seen;
  for (const fs::path& output : outputs_of(arguments)) {
    std::error_code ignored;
    if (fs::exists(output, ignored) && !fs::is_regular_file(output, ignored)) continue;
    const AtomicFile must_be_writable(output);
    if (!seen.insert(fs::weakly_canonical(fs::absolute(output))).second) {
      throw UsageError("the plan, --depfile and --report each need a file of their own");
    }
  }
}

// The files that the arguments name. `prepare_model` adds those that it finds beside them.
Paths named_inputs(const CompileArguments& arguments) {
  const ModelArguments& model = arguments.model;
  Paths inputs = {model.files.det, model.files.rec, model.files.cls, model.files.dictionary};
  if (!is_model_name(model.model)) inputs.emplace_back(model.model);
  inputs.insert(inputs.end(), arguments.tunings.begin(), arguments.tunings.end());
  for (const std::string& target : model.targets) {
    if (target.ends_with(".json")) inputs.emplace_back(target);
  }
  std::erase(inputs, fs::path());
  return inputs;
}

void write_depfile(const CompileArguments& arguments, const Paths& inputs) {
  std::set<fs::path> unique = {fs::weakly_canonical(own_binary())};
  for (const fs::path& input : inputs) unique.insert(fs::absolute(input));
  write_file(arguments.depfile, depfile_text(arguments.output, {unique.begin(), unique.end()}));
}

void compile(const CompileArguments& arguments, Paths& inputs, Json& report) {
  std::vector<compiler::Tuning> tunings;
  for (const auto& file : arguments.tunings) tunings.push_back(compiler::read_tuning(file));
  const compiler::CompileOptions options{
      .fallback = !arguments.no_fallback, .dump_after = arguments.dump_after, .dump = print};
  auto compilation = prepare_model(arguments.model, options, &inputs);
  for (const fs::path& output : outputs_of(arguments)) refuse_to_overwrite(output, inputs);
  const std::vector<uint8_t> plan = compilation.plan(tunings);
  report_plan(plan, arguments.budgets, report);

  // The plan goes last, so that a build never takes it for done while the rest is missing.
  if (!arguments.depfile.empty()) write_depfile(arguments, inputs);
  write_file(arguments.output, as_chars(plan));
  progress("wrote {} ({:.1f} MiB)", arguments.output.string(), mebibytes(plan.size()));
}

}  // namespace

void compile_command(const CompileArguments& arguments) {
  check_outputs(arguments);
  Paths inputs = named_inputs(arguments);
  Json report = {{"status", "ok"}, {"error", nullptr}, {"plan", arguments.output.string()}};
  const auto publish = [&] {
    if (arguments.json) print(to_text(report, 2));
    if (arguments.report.empty()) return;
    refuse_to_overwrite(arguments.report, inputs);
    write_file(arguments.report, to_text(report, 2));
  };
  try {
    compile(arguments, inputs, report);
  } catch (const std::exception& error) {
    report["status"] = dynamic_cast<const OverBudget*>(&error) ? "over_budget" : "failed";
    report["error"] = error.what();
    publish();
    throw;
  }
  publish();
}

}  // namespace ocrc::tools
