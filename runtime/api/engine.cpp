#include "runtime/api/engine.h"

#include <algorithm>
#include <utility>

#include "runtime/base/parallel.h"
#include "runtime/base/stopwatch.h"
#include "runtime/plan/network.h"

namespace ocrc::runtime {
namespace {

constexpr uint32_t kDefaultInFlight = 8;
constexpr uint32_t kMostInFlight = 256;
// A DET tile is then 400 pixels square, of which its overlaps are more than half.
constexpr uint32_t kMostHalvings = 4;

Status choose_device(const Instance& instance, uint32_t option, const PhysicalDevice*& device) {
  const Span<const PhysicalDevice> devices = instance.devices();
  const uint32_t index = option == 0 ? instance.default_device() : option - 1;
  if (index < devices.size()) {
    device = &devices[index];
    return OCRC_OK;
  }
  Message present;
  for (const PhysicalDevice& other : devices) {
    present.separate(", ");
    present.append("%u (%s)", other.info.index, other.info.name);
  }
  return fail(OCRC_NO_DEVICE, "there is no device %u. Choose from: %s.", index, present.text());
}

}  // namespace

Engine::~Engine() {
  if (results_ != nullptr) results_->jobs().close();
}

Status Engine::open(const char* path, Span<const uint8_t> bytes, Instance* instance,
                    const ocrc_engine_options& options) {
  Stopwatch watch;
  if (path != nullptr) {
    OCRC_TRY(file_.open(path));
    bytes = file_.bytes();
  }
  VerifiedPlan plan;
  const char* name = path != nullptr ? path : "the plan in memory";
  OCRC_TRY(verify_structure(bytes, name, plan));
  OCRC_TRY(workers_.create(options.max_in_flight == 0
                               ? kDefaultInFlight
                               : std::min(options.max_in_flight, kMostInFlight)));
  for (size_t i = workers_.size(); i-- > 0;) give_back(workers_[i]);
  // Each caller may hold its last result while it makes the next.
  OCRC_TRY(ResultPool::create(2 * workers_.size(), options.allocator, results_));
  OCRC_TRY(results_->jobs().open(*this, workers_.size()));
  load_us_ = watch.lap_us();
  // The driver takes longer to make a device than the checksum takes to page in the whole plan.
  Status opened = OCRC_OK;
  bool intact = false;
  OCRC_TRY(run_in_parallel(2, [&](size_t task) {
    if (task == 0) {
      opened = open_device(*plan.root, instance, options);
      vulkan_start_us_ = watch.lap_us();
    } else {
      intact = checksum_holds(bytes, plan);
    }
    return OCRC_OK;
  }));
  if (!intact) return refuse_damaged(name);
  OCRC_TRY(opened);
  log_ = {options.log, options.log_user};
  OCRC_TRY(loader_.load(device_, plan.checksum, options.cache_folder, log_));
  load_us_ += watch.lap_us();
  return OCRC_OK;
}

Status Engine::open_device(const fb::Plan& plan, Instance* shared,
                           const ocrc_engine_options& options) {
  Instance::Reference instance;
  if (shared != nullptr) {
    instance = shared->share();
  } else {
    OCRC_TRY(Instance::create(instance));
  }
  const PhysicalDevice* physical = nullptr;
  OCRC_TRY(choose_device(*instance, options.device, physical));
  Features features;
  OCRC_TRY(loader_.survey(plan, *physical, features));
  return device_.open(std::move(instance), *physical, features,
                      {options.wait, options.timeout_ms, options.flags});
}

ocrc_engine_info Engine::info() const {
  ocrc_engine_info info{};
  info.variant_index = variant().index();
  info.variant_count = plan().variants()->size();
  info.variant = variant().name();
  info.device = &device_.info();
  info.reads_text = plan().ocr() != nullptr ? 1 : 0;
  if (info.reads_text == 0) {
    const fb::Program& network = *variant().program(kNetworkProgram)->spec;
    info.input_count = port_count(network, false);
    info.output_count = port_count(network, true);
  }
  info.gpu_bytes = device_.allocated_bytes();
  info.peak_gpu_bytes = device_.peak_bytes();
  info.vulkan_start_us = vulkan_start_us_;
  info.load_us = load_us_;
  return info;
}

Status Engine::read(const Picture& picture, const ReadSettings& settings, ocrc_result& result) {
  result.width = picture.width;
  result.height = picture.height;
  return run(result.statistics, [&](const Call& call, Reader& reader) {
    return reader.read_page(call, picture, settings, result.text);
  });
}

Engine::Worker& Engine::acquire() {
  std::unique_lock<std::mutex> lock(mutex_);
  worker_is_idle_.wait(lock, [this] { return idle_ != nullptr; });
  return *std::exchange(idle_, idle_->next_idle);
}

void Engine::give_back(Worker& worker) {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    worker.next_idle = std::exchange(idle_, &worker);
  }
  worker_is_idle_.notify_one();
}

Status Engine::run(ocrc_statistics& statistics, WorkFunction work, void* state) {
  const Stopwatch watch;
  const AllocatorScope scope(allocator());
  Worker& worker = acquire();
  const uint32_t submits_before = worker.context.stream().submits();
  convoy_.enter();
  const Status status = run_on(worker, statistics, work, state);
  convoy_.leave();
  statistics.submits = worker.context.stream().submits() - submits_before;
  give_back(worker);
  statistics.total_us = watch.elapsed_us();
  return status;
}

Status Engine::run_on(Worker& worker, ocrc_statistics& statistics, WorkFunction work, void* state) {
  OCRC_TRY(device_.alive());
  if (!worker.created) {
    const uint64_t least_arena = plan().ocr() != nullptr ? kLeastOcrArenaBytes : 0;
    Convoy* convoy = splits_submits(device_) ? nullptr : &convoy_;
    OCRC_TRY(worker.context.create(
        device_, {program_count(plan()), least_arena, kLeastPictureBytes, convoy}));
    worker.created = true;
  }
  const auto attempt = [&](Variant& variant) {
    for (uint32_t halvings = 0;; ++halvings) {
      const Status status =
          work(state, {loader_, variant, worker.context, statistics, halvings}, worker.reader);
      if (status == OCRC_OK && halvings != 0 && !warned_of_memory_.exchange(true)) {
        log_.write(OCRC_LOG_WARNING,
                   "memory ran out. Pages are redone in smaller passes, which is slower.");
      }
      if (status != OCRC_OUT_OF_MEMORY || halvings == kMostHalvings) return status;
    }
  };
  const auto is_wrong_answer = [](Status status) {
    return status == OCRC_OVERFLOW || status == OCRC_UNSUPPORTED;
  };
  Status status = attempt(variant());
  if (!is_wrong_answer(status)) return status;

  Message reason;
  reason.append("%s", last_error());
  Variant* full_precision = nullptr;
  OCRC_TRY(loader_.full_precision(full_precision));
  if (full_precision == nullptr) {
    return fail(status,
                "%s on %s, and the plan has no other FP32 variant to retry on. Compile it without "
                "`--no-fallback`, or with `--precision fp32`.",
                reason.text(), device_.info().name);
  }
  statistics.retried_in_fp32 = 1;
  status = attempt(*full_precision);
  if (!is_wrong_answer(status)) return status;
  return fail(status,
              "%s on %s, even in FP32. Check the input and the model, or try another device.",
              last_error(), device_.info().name);
}

}  // namespace ocrc::runtime
