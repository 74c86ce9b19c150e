// One request: its files are opened, go through a stream of pages, and become the answer.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "sdk/reading/output.h"
#include "sdk/reading/page_stream.h"
#include "sdk/support/stopwatch.h"
#include "tools/server/engines.h"
#include "tools/server/service.h"

namespace ocrc::tools {

// What all jobs share.
struct JobMeans {
  const ServerLimits& limits;
  sdk::Workers& workers;
  sdk::Workers& pdf_workers;
  Engines& engines;
  std::shared_ptr<sdk::Budget> pixels;
};

// Gives how long to wait before asking again, or throws to give up.
using Patience = std::function<sdk::PageStream::Seconds()>;

// Whatever may be slow is left to the workers, so that the request's own thread can give up. They
// then keep the job until their pages have ended.
class Job : public std::enable_shared_from_this<Job> {
 public:
  Job(Order order, JobMeans means) : order_(std::move(order)), means_(std::move(means)) {}

  Answer run(const Patience& patience);

 private:
  void on_worker(const Patience& patience, std::function<void()> step);
  bool is_quick_to_open() const;
  void prepare();
  void open();
  void check_pages(const sdk::PictureFile& file);
  void admit(const sdk::PictureFile& file, int index, uint64_t pixels) const;
  sdk::Recipe recipe();
  Result read(sdk::Images images, const sdk::ReadChoices& choices);
  void read_pages(const Patience& patience);
  void draw_page();
  void hold(uint64_t bytes);
  std::string media_type() const;

  Order order_;
  const JobMeans means_;
  sdk::Workers* workers_ = &means_.workers;
  std::atomic<bool> given_up_ = false;
  sdk::ReadChoices choices_;
  std::vector<sdk::InputFile> uploads_;
  std::vector<sdk::Input> inputs_;
  size_t page_count_ = 0;
  std::string body_;
  std::unique_ptr<sdk::Output> output_;

  std::mutex mutex_;  // for the order's memory, and the runtime's times
  Timings timings_;
  size_t unread_lines_ = 0;
};

}  // namespace ocrc::tools
