#include "runtime/api/result.h"

#include <utility>

namespace ocrc::runtime {

Status ResultPool::create(size_t most_spares, const ocrc_allocator& allocator, Reference& pool) {
  Unique<ResultPool> made;
  OCRC_TRY(make(made));
  made->allocator_ = allocator;
  made->room_ = most_spares;
  pool.reset(made.release());
  return OCRC_OK;
}

void ResultPool::Close::operator()(ResultPool* pool) const {
  std::unique_lock<std::mutex> lock(pool->mutex_);
  pool->room_ = 0;
  while (pool->spares_ != nullptr) {
    Destroy()(std::exchange(pool->spares_, pool->spares_->next_spare));
  }
  pool->drop_user(std::move(lock));
}

Status ResultPool::take(ocrc_result*& result) {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (spares_ != nullptr) {
    result = std::exchange(spares_, spares_->next_spare);
    ++room_;
    result->statistics = {};
    result->text.clear();
    result->width = result->height = 0;
    result->crops.clear();
    result->outputs.tensors.clear();
    result->profile.steps.clear();
  } else {
    Unique<ocrc_result> made;
    OCRC_TRY(make(made));
    result = made.release();
    result->pool = this;
    result->job.result = result;
  }
  ++users_;
  return OCRC_OK;
}

void ResultPool::give_back(ocrc_result* result) {
  ResultPool& pool = *result->pool;
  std::unique_lock<std::mutex> lock(pool.mutex_);
  if (pool.room_ != 0) {
    --pool.room_;
    result->next_spare = std::exchange(pool.spares_, result);
  } else {
    Destroy()(result);
  }
  pool.drop_user(std::move(lock));
}

void ResultPool::drop_user(std::unique_lock<std::mutex> lock) {
  const bool was_last = --users_ == 0;
  lock.unlock();
  if (was_last) Destroy()(this);
}

}  // namespace ocrc::runtime
