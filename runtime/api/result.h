// What a call returns, and the pool that lets the next call use its memory again.
#pragma once

#include <cstddef>
#include <memory>
#include <mutex>

#include "runtime/api/jobs.h"
#include "runtime/ocr/reader.h"
#include "runtime/plan/network.h"
#include "runtime/plan/profile.h"

namespace ocrc::runtime {
class ResultPool;
}

struct ocrc_result {
  ocrc_statistics statistics{};
  ocrc::runtime::TextLines text;
  uint32_t width = 0;  // of the picture that the text is from
  uint32_t height = 0;
  ocrc::runtime::Vector<char> json;
  ocrc::runtime::Tensors outputs;
  ocrc::runtime::Profile profile;
  // The call's checked arguments, kept here so that their memory is used again too.
  ocrc::runtime::Vector<ocrc::runtime::Picture> crops;
  ocrc::runtime::Vector<ocrc_tensor> inputs;
  ocrc_job job;

  ocrc::runtime::ResultPool* pool = nullptr;
  ocrc_result* next_spare = nullptr;
};

namespace ocrc::runtime {

// Results may outlive their engine, so the pool lives until it is closed and all have come back.
class ResultPool {
 public:
  struct Close {
    void operator()(ResultPool* pool) const;
  };
  using Reference = std::unique_ptr<ResultPool, Close>;

  static Status create(size_t most_spares, const ocrc_allocator& allocator, Reference& pool);

  [[nodiscard]] const ocrc_allocator& allocator() const { return allocator_; }
  // Here because each job has a result, and so keeps the pool alive.
  JobQueue& jobs() { return jobs_; }

  // An empty result.
  Status take(ocrc_result*& result);
  static void give_back(ocrc_result* result);

 private:
  void drop_user(std::unique_lock<std::mutex> lock);

  ocrc_allocator allocator_{};
  JobQueue jobs_;
  std::mutex mutex_;
  ocrc_result* spares_ = nullptr;  // a stack, so that a lone thread keeps to one warm result
  size_t room_ = 0;                // for more spares
  size_t users_ = 1;               // the engine, and each result that is out
};

}  // namespace ocrc::runtime
