#include "runtime/api/engine.h"

#include <algorithm>
#include <utility>

#include "runtime/base/parallel.h"
#include "runtime/base/stopwatch.h"
#include "runtime/plan/network.h"

namespace ocrc::runtime {
namespace {

constexpr uint32_t kMostInFlight = 256;
// A DET tile is then 400 pixels square, of which its overlaps are more than half.
constexpr uint32_t kMostHalvings = 4;

}  // namespace

Engine::~Engine() {
  if (results_ != nullptr) results_->jobs().close();
}

Status Engine::open(const char* path, Span<const uint8_t> bytes,
                    const ocrc_engine_options& options) {
  Stopwatch watch;
  if (path != nullptr) {
    OCRC_TRY(file_.open(path));
    bytes = file_.bytes();
  }
  VerifiedPlan plan;
  const char* name = path != nullptr ? path : "the plan in memory";
  OCRC_TRY(verify_structure(bytes, name, plan));
  log_ = {options.log, options.log_user};
  load_us_ = watch.lap_us();
  // The driver takes longer to make a device than the checksum takes to page in the whole plan.
  Status opened = OCRC_OK;
  bool may_give_way = false;
  bool intact = false;
  OCRC_TRY(run_in_parallel(2, [&](size_t task) {
    if (task == 0) {
      opened = open_backend(*plan.root, options, may_give_way);
      vulkan_start_us_ = watch.lap_us();
    } else {
      intact = checksum_holds(bytes, plan);
    }
    return OCRC_OK;
  }));
  if (!intact) return refuse_damaged(name);
  if (opened == OCRC_OK) opened = loader_.load(plan.checksum, options.cache_folder, log_);
  if (opened != OCRC_OK && may_give_way) opened = give_way_to_cpu(plan, options);
  OCRC_TRY(opened);
  load_us_ += watch.lap_us();
  return create_workers(options);
}

Status Engine::open_backend(const fb::Plan& plan, const ocrc_engine_options& options,
                            bool& may_give_way) {
  DeviceList own;
  const DeviceList* devices = options.devices;
  const bool only_cpu = needs_only_cpu(plan, options);
  if (devices == nullptr && !only_cpu) {
    OCRC_TRY(own.create());
    devices = &own;
  }
  if (devices != nullptr) cpu_index_ = devices->count() - 1;
  OCRC_TRY(only_cpu ? make_cpu_backend(cpu_index_, options, backend_)
                    : devices->choose_backend(plan, options, backend_, may_give_way));
  OCRC_TRY(loader_.survey(plan, *backend_));
  return backend_->open(plan);
}

Status Engine::give_way_to_cpu(const VerifiedPlan& plan, const ocrc_engine_options& options) {
  log_.write(OCRC_LOG_WARNING, "the CPU is used in place of the GPU: %s", last_error());
  OCRC_TRY(make_cpu_backend(cpu_index_, options, backend_));
  OCRC_TRY(loader_.survey(*plan.root, *backend_));
  OCRC_TRY(backend_->open(*plan.root));
  return loader_.load(plan.checksum, options.cache_folder, log_);
}

Status Engine::create_workers(const ocrc_engine_options& options) {
  const uint32_t wanted =
      options.max_in_flight != 0 ? options.max_in_flight : backend_->usual_calls_in_flight();
  OCRC_TRY(workers_.create(std::min(wanted, kMostInFlight)));
  for (size_t i = workers_.size(); i-- > 0;) give_back(workers_[i]);
  // Each caller may hold its last result while it makes the next.
  OCRC_TRY(ResultPool::create(2 * workers_.size(), options.allocator, results_));
  return results_->jobs().open(*this, workers_.size());
}

ocrc_engine_info Engine::info() const {
  ocrc_engine_info info{};
  info.variant_index = variant().index();
  info.variant_count = plan().variants()->size();
  info.variant = variant().name();
  info.device = &backend_->info();
  info.reads_text = plan().ocr() != nullptr ? 1 : 0;
  if (info.reads_text == 0) {
    const fb::Program& network = *variant().program(kNetworkProgram)->spec;
    info.input_count = port_count(network, false);
    info.output_count = port_count(network, true);
  }
  info.gpu_bytes = backend_->allocated_bytes();
  info.peak_gpu_bytes = backend_->peak_bytes();
  info.vulkan_start_us = vulkan_start_us_;
  info.load_us = load_us_;
  return info;
}

Status Engine::read(Picture picture, const ReadSettings& settings, ocrc_result& result) {
  picture.memory = frames_.holding(picture.planes[0].bytes);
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
  Status status = backend_->alive();
  if (status == OCRC_OK && worker.context == nullptr) {
    const uint64_t least_arena = plan().ocr() != nullptr ? kLeastOcrArenaBytes : 0;
    status = backend_->make_context({least_arena, kLeastPictureBytes}, worker.context);
  }
  if (status == OCRC_OK) {
    Context& context = *worker.context;
    const uint32_t submits_before = context.submits();
    context.enter();
    status = run_on(worker, statistics, work, state);
    context.leave();
    statistics.submits = context.submits() - submits_before;
  }
  give_back(worker);
  statistics.total_us = watch.elapsed_us();
  return status;
}

Status Engine::run_on(Worker& worker, ocrc_statistics& statistics, WorkFunction work, void* state) {
  const auto attempt = [&](Variant& variant) {
    for (uint32_t halvings = 0;; ++halvings) {
      const Status status =
          work(state, {loader_, variant, *worker.context, statistics, halvings}, worker.reader);
      if (halvings != 0) statistics.short_of_memory = 1;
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
                reason.text(), backend_->info().name);
  }
  statistics.retried_in_fp32 = 1;
  status = attempt(*full_precision);
  if (!is_wrong_answer(status)) return status;
  return fail(status,
              "%s on %s, even in FP32. Check the input and the model, or try another device.",
              last_error(), backend_->info().name);
}

}  // namespace ocrc::runtime
