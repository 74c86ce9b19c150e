#include "compiler/pipeline.h"
#include "tools/commands/commands.h"
#include "tools/support/files.h"

namespace ocrc::tools {

void compile_command(const CompileArguments& arguments) {
  std::vector<compiler::Tuning> tunings;
  for (const auto& file : arguments.tunings) tunings.push_back(compiler::read_tuning(file));
  const compiler::CompileOptions options{
      .fallback = !arguments.no_fallback, .dump_after = arguments.dump_after, .dump = print};
  const std::vector<uint8_t> plan = prepare_model(arguments.model, options).plan(tunings);
  write_file(arguments.output, as_chars(plan));
  progress("wrote {} ({:.1f} MiB)", arguments.output.string(), mebibytes(plan.size()));
}

}  // namespace ocrc::tools
