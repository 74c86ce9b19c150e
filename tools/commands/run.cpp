#include <list>

#include "tools/commands/commands.h"
#include "tools/engine/npy.h"
#include "tools/support/files.h"

namespace ocrc::tools {

void run_command(const RunArguments& arguments) {
  Paths sources = arguments.inputs;
  sources.push_back(arguments.session.plan);
  check_outputs(arguments.outputs, sources);
  std::vector<Array> arrays;
  for (const std::filesystem::path& file : arguments.inputs) arrays.push_back(read_npy(file));
  const std::vector<ocrc_tensor> inputs = as_tensors(arrays);

  const Session session(arguments.session);
  const ocrc_engine_info info = session.engine().info();
  const std::string plan = arguments.session.plan.string();
  if (info.reads_text != 0) {
    fail("{} holds an OCR set, not a single network.\n  Use `ocrc read --plan`.", plan);
  }
  if (info.input_count != inputs.size() || info.output_count != arguments.outputs.size()) {
    fail(
        "{} needs {} --input and {} --output files.\n  Give them in the order that `ocrc inspect` "
        "lists.",
        plan, info.input_count, info.output_count);
  }
  const Result result = session.engine().run(inputs.data(), info.input_count);

  // None appears until all are written.
  std::list<AtomicFile> files;
  for (uint32_t i = 0; i < info.output_count; ++i) {
    files.emplace_back(arguments.outputs[i]).append(to_npy(result.output(i)));
  }
  for (AtomicFile& file : files) file.commit();
}

}  // namespace ocrc::tools
