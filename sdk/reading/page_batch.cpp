#include "sdk/reading/page_batch.h"

#include <condition_variable>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "sdk/reading/progress.h"
#include "sdk/support/budget.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

constexpr uint64_t kMaxDecodedPixels = OCRC_MAX_PIXELS;  // in all threads together
constexpr size_t kMaxPagesAhead = 256;                   // of the one that is next to be delivered

class Batch {
 public:
  Batch(const std::vector<std::filesystem::path>& files, const BatchOptions& options,
        const PageHandlers& handlers)
      : files_(files), options_(options), handlers_(handlers), progress_(options.progress) {}

  void run() {
    work();
    // No thread is added once one has found the work at an end.
    for (std::thread& helper : helpers_) helper.join();
    if (fatal_) std::rethrow_exception(fatal_);
  }

 private:
  struct Job {
    size_t number;
    std::shared_ptr<const PictureFile> file;
    int page;
    BatchPosition position;
  };

  struct Outcome {
    bool failed;
    std::string text;  // the output or the message
    BatchPosition position;
  };

  void work() {
    try {
      while (const std::optional<Job> job = take_job()) {
        Outcome outcome = process(*job);
        const std::lock_guard lock(mutex_);
        finish(job->number, std::move(outcome));
      }
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!fatal_) fatal_ = std::current_exception();
      changed_.notify_all();
    }
  }

  bool pages_left_in_file() const { return file_ && next_page_ < file_->page_count(); }
  bool work_left() const { return !fatal_ && (pages_left_in_file() || next_file_ < files_.size()); }

  std::optional<Job> take_job() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !work_left() || taken_ < delivered_ + kMaxPagesAhead; });
    while (work_left() && !pages_left_in_file()) open_next_file();
    if (!work_left()) return std::nullopt;
    const int page = next_page_++;
    Job job{taken_++, file_, page, {next_file_, files_.size(), page + 1, file_->page_count()}};
    add_helper();
    return job;
  }

  // With the lock held.
  void add_helper() {
    if (prepared_ && work_left() && helpers_.size() + 1 < options_.max_threads) {
      helpers_.emplace_back([this] { work(); });
    }
  }

  void prepare() {
    handlers_.prepare();
    const std::lock_guard lock(mutex_);
    prepared_ = true;
    add_helper();
  }

  void open_next_file() {
    try {
      file_ = std::make_shared<PictureFile>(files_[next_file_++], options_.pdf_dpi);
      next_page_ = 0;
      if (const auto damage = file_->damage()) {
        finish(taken_++, {true, *damage, {next_file_, files_.size(), 0, file_->page_count()}});
      }
    } catch (const Error& error) {
      finish(taken_++, {true, error.what(), {next_file_, files_.size(), 1, 1}});
    }
  }

  Outcome process(const Job& job) {
    try {
      Share decoded(pixels_);
      const Picture picture =
          job.file->decode(job.page, [&](uint64_t pixels) { decoded.wait_to_grow(pixels); });
      if (!prepared_) prepare();
      return {false, handlers_.process(*job.file, job.page, picture), job.position};
    } catch (const Error& error) {
      return {true, error.what(), job.position};
    }
  }

  // With the lock held.
  void finish(size_t number, Outcome outcome) {
    finished_.emplace(number, std::move(outcome));
    while (const auto next = finished_.extract(delivered_)) {
      const Outcome& ready = next.mapped();
      progress_.hide();
      (ready.failed ? handlers_.report_failure : handlers_.deliver)(ready.text);
      if (prepared_ && !ready.failed) progress_.show(ready.position);
      ++delivered_;
    }
    changed_.notify_all();
  }

  const std::vector<std::filesystem::path>& files_;
  const BatchOptions& options_;
  const PageHandlers& handlers_;
  Budget pixels_{kMaxDecodedPixels};

  std::mutex mutex_;
  std::condition_variable changed_;
  bool prepared_ = false;  // set while there is only one thread
  std::vector<std::thread> helpers_;
  Progress progress_;
  size_t next_file_ = 0;
  std::shared_ptr<const PictureFile> file_;
  int next_page_ = 0;
  size_t taken_ = 0;
  size_t delivered_ = 0;
  std::map<size_t, Outcome> finished_;
  std::exception_ptr fatal_;
};

}  // namespace

void process_pages(const std::vector<std::filesystem::path>& files, const BatchOptions& options,
                   const PageHandlers& handlers) {
  Batch(files, options, handlers).run();
}

}  // namespace ocrc::sdk
