#include "tools/engine/session.h"

#include "compiler/compile.h"
#include "tools/engine/plan_cache.h"
#include "tools/models/catalogue.h"
#include "tools/support/files.h"
#include "tools/support/stopwatch.h"

namespace ocrc::tools {
namespace {

void show_warnings(void* /*user*/, ocrc_log_level level, const char* message) {
  if (level == OCRC_LOG_WARNING) note("{}", message);
}

}  // namespace

Session::Session(const SessionOptions& options) {
  const Stopwatch starting;
  const Gpu gpu(options.device);
  instance_us_ = starting.microseconds();

  const std::string pipelines = (cache_folder() / "pipelines").string();
  const ocrc_engine_options engine_options{.struct_size = sizeof(engine_options),
                                           .device = OCRC_DEVICE(gpu.info().index),
                                           .devices = gpu.devices(),
                                           .cache_folder = pipelines.c_str(),
                                           .max_in_flight = options.max_in_flight,
                                           .log = show_warnings};
  if (options.plan.empty()) {
    open_model(options.model, gpu, engine_options);
  } else {
    engine_ = make<Engine>(ocrc_engine_from_file, options.plan.c_str(), &engine_options);
  }
  if (gpu.info().type == OCRC_DEVICE_SOFTWARE) {
    note("running on {}, a software device, which is far slower than a GPU.", gpu.info().name);
  }
}

void Session::open_model(const std::string& name, const Gpu& gpu,
                         const ocrc_engine_options& options) {
  const OcrFiles files = fetch_named_model(name);
  const std::string facts = device_facts(gpu.info());
  const std::filesystem::path cached = cached_plan_path(files, facts);
  try {
    engine_ = make<Engine>(ocrc_engine_from_file, cached.c_str(), &options);
    return;
  } catch (const RuntimeError& error) {
    if (error.status() != OCRC_FILE_ERROR && error.status() != OCRC_BAD_PLAN) throw;
  }

  note("compiling {} for {}; later runs will reuse the result.", name, gpu.info().name);
  compiled_ = compile_ocr_files(files, {.targets = {compiler::target_for_device(facts)}});
  store_cached_plan(cached, compiled_);
  engine_ = make<Engine>(ocrc_engine_from_memory, compiled_.data(), compiled_.size(), &options);
}

}  // namespace ocrc::tools
