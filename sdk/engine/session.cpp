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
  const bool makes_plan = options.plan.empty() && options.maker;
  std::optional<Device> device;  // with a plan, the runtime knows best whether it needs Vulkan
  if (makes_plan || options.device) device.emplace(options.device);
  instance_us_ = starting.microseconds();

  const std::string pipelines = options.cache.string();
  const ocrc_engine_options engine_options{
      .device = options.device ? OCRC_DEVICE(*options.device) : 0,
      .devices = device ? device->devices() : nullptr,
      .cache_folder = pipelines.c_str(),
      .max_in_flight = options.max_in_flight,
      .log = show_warnings,
      .cpu_threads = options.cpu_threads};
  if (makes_plan) {
    engine_ = options.maker(*device, engine_options, memory_);
  } else {
    engine_ = Engine::from_file(options.plan.string(), engine_options);
  }
  const ocrc_device_info& used = *engine_.info().device;
  if (used.type != OCRC_DEVICE_CPU) keep_newest(options.cache, ".pipelines", kPipelineFilesKept);
  if (used.type == OCRC_DEVICE_SOFTWARE) {
    note("running on {}, a software device, which is far slower than a GPU or than `--device cpu`.",
         used.name);
  }
}

}  // namespace ocrc::sdk
