// One request on its way through the workers: its files are opened, its pages read several at a
// time, and the answer put together.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <optional>
#include <span>

#include "sdk/options/read_options.h"
#include "sdk/support/stopwatch.h"
#include "tools/server/engines.h"
#include "tools/server/service.h"
#include "tools/server/workers.h"

namespace ocrc::tools {

struct RequestOptions {
  sdk::ReadChoices choices{.format = sdk::Format::kJson};
  std::optional<double> pdf_dpi;
  int page = 1;  // for Task::kDrawPage
};

// Refuses parameters that are unknown or make no sense.
using OptionParser = RequestOptions (*)(Task task, const std::vector<Parameter>& parameters);

// What all jobs share.
struct JobMeans {
  const ServerLimits& limits;
  OptionParser parse;
  Workers& workers;
  Workers& pdf_workers;
  Engines& engines;
  sdk::Budget& pixels;
};

class Job : public std::enable_shared_from_this<Job> {
 public:
  Job(Order order, JobMeans means) : order_(std::move(order)), means_(means) {}

  void start();
  // Nothing if the job is still going. Throws what has ended it.
  std::optional<Answer> wait(std::chrono::duration<double> at_most);
  // Any pages that are being read finish, and no other begins.
  void end();

 private:
  struct Sheet {
    size_t file;
    int index;
    uint64_t pixels;
    std::string rendered;
  };

  void post(void (Job::*step)());
  bool has_ended();
  void prepare();
  void open();
  void list_sheets(size_t file);
  std::span<Sheet> take_sheets();
  void read_next();
  void read(std::span<Sheet> sheets);
  void render(std::span<Sheet> sheets, const std::vector<sdk::Picture>& pictures);
  void finish();

  Order order_;
  const JobMeans means_;
  const sdk::Stopwatch age_;
  Workers* workers_ = &means_.workers;
  RequestOptions options_;
  sdk::Format format_{};
  ocrc_read_options runtime_options_{};
  std::vector<sdk::InputFile> inputs_;
  std::deque<sdk::PictureFile> files_;
  std::vector<Sheet> sheets_;
  std::unique_ptr<sdk::Writer> writer_;
  std::string body_;

  std::mutex mutex_;
  std::condition_variable ended_;
  size_t taken_ = 0;
  size_t done_ = 0;
  Timings timings_;
  bool has_ended_ = false;
  std::exception_ptr failure_;
};

}  // namespace ocrc::tools
