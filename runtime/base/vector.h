// Containers whose growth can fail with a status; the standard ones would abort.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <type_traits>

#include "runtime/base/memory.h"

namespace ocrc::runtime {

// Someone else's elements.
template <typename T>
class Span {
 public:
  Span() = default;
  Span(T* data, size_t size) : data_(data), size_(size) {}

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] size_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  [[nodiscard]] T& back() const { return data_[size_ - 1]; }
  T& operator[](size_t index) const { return data_[index]; }
  [[nodiscard]] Span<const T> view() const { return {data_, size_}; }

 protected:
  void point_at(T* data, size_t size) {
    data_ = data;
    size_ = size;
  }

 private:
  T* data_ = nullptr;
  size_t size_ = 0;
};

// A growing array of plain values. It never gives memory back, so reuse allocates nothing.
template <typename T>
class Vector : public Span<T> {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Vector() = default;
  ~Vector() { release(this->data()); }
  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;

  [[nodiscard]] Status reserve(size_t count) { return count <= capacity_ ? OCRC_OK : grow(count); }
  // New elements are left unset.
  [[nodiscard]] Status resize(size_t count) {
    OCRC_TRY(reserve(count));
    this->point_at(this->data(), count);
    return OCRC_OK;
  }
  [[nodiscard]] Status assign(size_t count, const T& value) {
    OCRC_TRY(resize(count));
    std::fill(this->begin(), this->end(), value);
    return OCRC_OK;
  }
  [[nodiscard]] Status push(T value) {
    OCRC_TRY(resize(this->size() + 1));
    this->back() = value;
    return OCRC_OK;
  }
  [[nodiscard]] Status append(const T* values, size_t count) {
    OCRC_TRY(resize(this->size() + count));
    std::copy_n(values, count, this->end() - count);
    return OCRC_OK;
  }
  void truncate(size_t count) { this->point_at(this->data(), count); }
  void clear() { truncate(0); }

 private:
  Status grow(size_t count) {
    const size_t capacity = std::max({count, capacity_ * 2, size_t{16}});
    T* larger = static_cast<T*>(allocate(capacity, sizeof(T)));
    if (larger == nullptr) return out_of_host_memory();
    std::copy(this->begin(), this->end(), larger);
    release(this->data());
    this->point_at(larger, this->size());
    capacity_ = capacity;
    return OCRC_OK;
  }

  size_t capacity_ = 0;
};

// A fixed number of objects, which never move.
template <typename T>
class Array : public Span<T> {
 public:
  Array() = default;
  ~Array() { clear(); }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  [[nodiscard]] Status create(size_t count) {
    clear();
    T* objects = static_cast<T*>(allocate(count, sizeof(T)));
    if (objects == nullptr) return out_of_host_memory();
    for (size_t i = 0; i < count; ++i) new (objects + i) T();
    this->point_at(objects, count);
    return OCRC_OK;
  }
  void clear() {
    for (T& object : *this) object.~T();
    release(this->data());
    this->point_at(nullptr, 0);
  }
};

}  // namespace ocrc::runtime
