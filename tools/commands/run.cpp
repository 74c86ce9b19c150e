#include <list>

#include "sdk/support/files.h"
#include "tools/commands/commands.h"
#include "tools/commands/npy.h"

namespace ocrc::tools {

void run_command(const RunArguments& arguments) {
  sdk::Paths sources = arguments.inputs;
  sources.push_back(arguments.session.plan);
  sdk::check_outputs(arguments.outputs, sources);
  std::vector<Array> arrays;
  for (const std::filesystem::path& file : arguments.inputs) arrays.push_back(read_npy(file));
  const std::vector<ocrc_tensor> inputs = as_tensors(arrays);

  const sdk::Session session(arguments.session);
  const ocrc_engine_info info = session.engine().info();
  const std::string plan = arguments.session.plan.string();
  if (info.reads_text != 0) {
    sdk::fail("{} holds an OCR set, not a single network.\n  Use `ocrc read --plan`.", plan);
  }
  if (info.input_count != inputs.size() || info.output_count != arguments.outputs.size()) {
    sdk::fail(
        "{} needs {} --input and {} --output files.\n  Give them in the order that `ocrc inspect` "
        "lists.",
        plan, info.input_count, info.output_count);
  }
  const Result result = session.engine().run(inputs.data(), info.input_count);

  // None appears until all are written.
  std::list<sdk::AtomicFile> files;
  for (uint32_t i = 0; i < info.output_count; ++i) {
    files.emplace_back(arguments.outputs[i]).append(to_npy(result.output(i)));
  }
  for (sdk::AtomicFile& file : files) file.commit();
}

}  // namespace ocrc::tools
