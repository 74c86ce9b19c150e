#include "tools/command_line/command_line.h"
#include "tools/command_line/shared_commands.h"

int main(int argc, char** argv) {
  using namespace ocrc::tools;
  CLI::App app("Compiles PP-OCR and other ONNX models for Vulkan GPUs and CPUs, and runs them.",
               "ocrc");
  add_reading_commands(app);
  add_compiling_commands(app);
  add_plan_commands(app);
  add_devices(app);
  add_trials(app).group("");  // hidden: `tune` starts it
  return run_program(app, argc, argv);
}
