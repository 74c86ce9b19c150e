#include <list>

#include "sdk/inputs/npy.h"
#include "sdk/support/files.h"
#include "tools/commands/commands.h"

namespace ocrc::tools {

void run_command(const RunArguments& arguments) {
  sdk::Paths sources = arguments.inputs;
  sources.push_back(arguments.session.plan);
  sdk::check_outputs(arguments.outputs, sources);
  std::vector<sdk::Array> arrays;
  for (const std::filesystem::path& file : arguments.inputs) arrays.push_back(sdk::read_npy(file));
  const std::vector<ocrc_tensor> inputs = sdk::as_tensors(arrays);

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
  for (uint32_t i = 0; i < info.input_count; ++i) {
    ocrc_port_info port{.struct_size = sizeof(port)};
    check(ocrc_input_info(session.engine().get(), i, &port));
    // Most often these are a picture's bytes, which have yet to be normalised.
    if (port.type != OCRC_FLOAT32 || !arrays[i].is_integer) continue;
    sdk::fail(
        "{}: it holds integers, but input \"{}\" takes float32.\n"
        "  Save it with numpy.save(path, array.astype(numpy.float32)).",
        arguments.inputs[i].string(), port.name);
  }
  const Result result = session.engine().run(inputs.data(), info.input_count);

  // None appears until all are written.
  std::list<sdk::AtomicFile> files;
  for (uint32_t i = 0; i < info.output_count; ++i) {
    files.emplace_back(arguments.outputs[i]).append(sdk::to_npy(result.output(i)));
  }
  for (sdk::AtomicFile& file : files) file.commit();
}

}  // namespace ocrc::tools
