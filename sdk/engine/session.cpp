#include "sdk/engine/session.h"

#include "sdk/support/stopwatch.h"

namespace ocrc::sdk {
namespace {

constexpr size_t kPipelineFilesKept = 48;

void show_warnings(void* /*user*/, ocrc_log_level level, const char* message) {
  if (level == OCRC_LOG_WARNING) note("{}", message);
}

}  // namespace

Session::Session(const SessionOptions& options) {
  const Stopwatch starting;
  const Gpu gpu(options.device);
  instance_us_ = starting.microseconds();

  const std::string pipelines = options.cache.string();
  const ocrc_engine_options engine_options{.device = OCRC_DEVICE(gpu.info().index),
                                           .devices = gpu.devices(),
                                           .cache_folder = pipelines.c_str(),
                                           .max_in_flight = options.max_in_flight,
                                           .log = show_warnings};
  if (options.plan.empty() && options.maker) {
    engine_ = options.maker(gpu, engine_options, memory_);
  } else {
    engine_ = Engine::from_file(options.plan.string(), engine_options);
  }
  keep_newest(options.cache, ".pipelines", kPipelineFilesKept);
  if (gpu.info().type == OCRC_DEVICE_SOFTWARE) {
    note("running on {}, a software device, which is far slower than a GPU.", gpu.info().name);
  }
}

}  // namespace ocrc::sdk
