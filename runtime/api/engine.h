// A plan on a device, and the pool of contexts that lets several threads use it at once.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "runtime/api/devices.h"
#include "runtime/api/frames.h"
#include "runtime/api/plan_check.h"
#include "runtime/api/result.h"
#include "runtime/base/file.h"
#include "runtime/ocr/reader.h"

namespace ocrc::runtime {

constexpr uint64_t kLeastOcrArenaBytes = 16 * kMebibyte;
constexpr uint64_t kLeastPictureBytes = 3 * kMebibyte;

class Engine {
 public:
  Engine() = default;
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  // The plan is at `path`, or if that is null in `bytes`. `options.devices` may be null.
  Status open(const char* path, Span<const uint8_t> bytes, const ocrc_engine_options& options);

  [[nodiscard]] const ocrc_allocator& allocator() const { return results_->allocator(); }
  [[nodiscard]] const Loader& loader() const { return loader_; }
  [[nodiscard]] ResultPool& results() const { return *results_; }
  [[nodiscard]] const fb::Plan& plan() const { return loader_.plan(); }
  [[nodiscard]] Variant& variant() const { return loader_.chosen(); }
  [[nodiscard]] ocrc_engine_info info() const;

  Status create_frame(size_t size, uint8_t*& bytes) {
    return frames_.create(*backend_, size, bytes);
  }
  void destroy_frame(const uint8_t* bytes) { frames_.destroy(bytes); }

  Status read(Picture picture, const ReadSettings& settings, ocrc_result& result);

  // Waits for a free context and calls work(call, reader), which returns a status. Calls it again
  // with smaller passes if memory runs out, and with the FP32 variant if the chosen one cannot give
  // a right answer.
  template <typename Work>
  Status run(ocrc_statistics& statistics, Work work) {
    return run(
        statistics,
        [](void* state, const Call& call, Reader& reader) {
          return (*static_cast<Work*>(state))(call, reader);
        },
        &work);
  }

 private:
  using WorkFunction = Status (*)(void* state, const Call& call, Reader& reader);

  struct Worker {
    Unique<Context> context;  // made on first use
    Reader reader;
    Worker* next_idle = nullptr;
  };

  Status open_backend(const fb::Plan& plan, const ocrc_engine_options& options, bool& may_give_way);
  Status give_way_to_cpu(const VerifiedPlan& plan, const ocrc_engine_options& options);
  Status create_workers(const ocrc_engine_options& options);
  Status run(ocrc_statistics& statistics, WorkFunction work, void* state);
  Status run_on(Worker& worker, ocrc_statistics& statistics, WorkFunction work, void* state);
  Worker& acquire();
  void give_back(Worker& worker);

  Log log_;
  std::atomic<bool> warned_of_memory_{false};
  MappedFile file_;
  uint32_t cpu_index_ = OCRC_CPU_INDEX;
  Unique<Backend> backend_;
  Loader loader_;
  Frames frames_;
  Array<Worker> workers_;
  ResultPool::Reference results_;
  std::mutex mutex_;
  std::condition_variable worker_is_idle_;
  Worker* idle_ = nullptr;  // a stack, so that a lone thread keeps to one warm context
  double vulkan_start_us_ = 0;
  double load_us_ = 0;
};

}  // namespace ocrc::runtime

struct ocrc_engine : ocrc::runtime::Engine {};
