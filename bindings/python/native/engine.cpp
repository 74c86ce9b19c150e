#include "bindings/python/native/engine.h"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include "bindings/python/native/bindings.h"
#include "sdk/reading/plan_cache.h"
#include "sdk/reading/reader.h"

namespace ocrc::python {
namespace {

using namespace nb::literals;

void open(Engine* engine, const std::string& model, const std::vector<std::string>& languages,
          const std::filesystem::path& plan, std::optional<uint32_t> device, uint32_t cpu_threads) {
  claim_driver();
  new (engine) Engine({model, languages}, plan, device, cpu_threads);
}

std::filesystem::file_time_type time_of(const std::filesystem::path& file) {
  std::error_code ignored;
  return last_write_time(file, ignored);
}

nb::tuple describe(const ocrc_device_info& device) {
  constexpr const char* kTypes[] = {"other",   "discrete", "integrated",
                                    "virtual", "software", "cpu"};
  return nb::make_tuple(device.index, +device.name, kTypes[device.type], sdk::driver_of(device),
                        device.memory_bytes);
}

nb::list list_devices() {
  claim_driver();
  const Devices devices = [] {
    const Unlocked unlocked;
    return Devices::list();
  }();
  nb::list described;
  for (uint32_t i = 0; const ocrc_device_info* device = ocrc_devices_get(devices.get(), i); ++i) {
    described.append(describe(*device));
  }
  return described;
}

ocrc_engine_info info_of(const Engine& engine) { return engine.session()->engine().info(); }

}  // namespace

void claim_driver() {
  static const pid_t owner = getpid();
  if (owner != getpid()) {
    sdk::fail(
        "this process was forked from one that had started a device.\n"
        "  Use threads, or multiprocessing's \"spawn\" or \"forkserver\" start method.");
  }
}

Engine::Engine(sdk::ModelChoice model, std::filesystem::path plan, std::optional<uint32_t> device,
               uint32_t cpu_threads)
    : model_(std::move(model)),
      plan_(plan.empty() ? plan : absolute(plan)),
      plan_time_(time_of(plan_)),
      session_(new sdk::Session({.plan = std::move(plan),
                                 .maker = sdk::named_model(model_),
                                 .device = device,
                                 .cpu_threads = cpu_threads}),
               [process = getpid()](const sdk::Session* session) {
                 if (process == getpid()) delete session;
               }) {}

std::string Engine::fingerprint() const {
  if (time_of(plan_) == plan_time_) return sdk::reader_fingerprint(plan_, model_);
  // The plan's file is no longer the one that was opened.
  return std::format("{} {}", plan_.string(), plan_time_.time_since_epoch().count());
}

std::shared_ptr<const sdk::Session> Engine::session() const {
  if (!session_) throw nb::value_error("this reader or network has been closed.");
  claim_driver();
  return session_;
}

void add_engines(nb::module_& module) {
  nb::class_<Engine>(module, "Engine", nb::is_weak_referenceable())
      .def("__init__", open, "model"_a, "languages"_a, "plan"_a, "device"_a.none(), "cpu_threads"_a,
           WithoutGil())
      .def("close", &Engine::close)
      .def_prop_ro("is_open", &Engine::is_open)
      .def_prop_ro("reads_text", [](const Engine& self) { return info_of(self).reads_text != 0; })
      .def_prop_ro("variant", [](const Engine& self) { return info_of(self).variant; })
      .def_prop_ro("device", [](const Engine& self) { return describe(*info_of(self).device); });
  module.def("devices", list_devices);
  module.attr("CPU_INDEX") = OCRC_CPU_INDEX;
}

}  // namespace ocrc::python
