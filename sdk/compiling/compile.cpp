#include "sdk/compiling/compile.h"

#include <list>
#include <set>

#include "compiler/pipeline.h"
#include "sdk/compiling/compile_report.h"
#include "sdk/compiling/depfile.h"
#include "sdk/models/catalogue.h"
#include "sdk/modules/modules.h"
#include "sdk/support/files.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {
namespace {

namespace fs = std::filesystem;

Paths outputs_of(const CompileArguments& arguments) {
  return {arguments.output, arguments.depfile, arguments.report};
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

std::string depfile_for(const CompileArguments& arguments, const Paths& inputs) {
  const Paths binaries = compiler_binaries();
  std::set<fs::path> unique(binaries.begin(), binaries.end());
  for (const fs::path& input : inputs) unique.insert(fs::absolute(input));
  return depfile_text(arguments.output, {unique.begin(), unique.end()});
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

  // Nothing appears until all is written. The plan appears last, so that a build never takes it for
  // done while the rest is missing.
  std::list<AtomicFile> files;
  files.emplace_front(arguments.output).append(as_chars(plan));
  if (!arguments.depfile.empty())
    files.emplace_front(arguments.depfile).append(depfile_for(arguments, inputs));
  if (!arguments.report.empty()) files.emplace_front(arguments.report).append(to_text(report, 2));
  if (arguments.json) print(to_text(report, 2));
  for (AtomicFile& file : files) file.commit();
  progress("wrote {} ({:.1f} MiB)", arguments.output.string(), mebibytes(plan.size()));
}

// A fault here must not hide the one that is reported.
void report_failure(const CompileArguments& arguments, const Paths& inputs, const Json& report) {
  try {
    if (arguments.json) print(to_text(report, 2));
    if (arguments.report.empty()) return;
    refuse_to_overwrite(arguments.report, inputs);
    write_file(arguments.report, to_text(report, 2));
  } catch (const Error& error) {
    note("this failure has no report: {}", first_line(error.what()));
  }
}

}  // namespace

void compile_to_file(const CompileArguments& arguments) {
  Paths inputs = named_inputs(arguments);
  check_outputs(outputs_of(arguments), inputs);
  Json report = {{"status", "ok"}, {"error", nullptr}, {"plan", arguments.output.string()}};
  try {
    compile(arguments, inputs, report);
  } catch (const std::exception& error) {
    report["status"] = dynamic_cast<const OverBudget*>(&error) ? "over_budget" : "failed";
    report["error"] = error.what();
    report_failure(arguments, inputs, report);
    throw;
  }
}

}  // namespace ocrc::sdk
