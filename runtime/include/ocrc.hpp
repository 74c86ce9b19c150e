// ocrc.h for C++17: handles that free themselves, ranges, and exceptions. The manual is ocrc.h.
// Options need no struct_size here. Where a function is missing, give get() to the C one.
//
//   const auto engine = ocrc::Engine::from_file("app.ocrplan");
//   const ocrc::Result page = engine.read(ocrc::image(pixels, size, width, height, format));
//   for (const ocrc_line& line : page.lines()) std::puts(line.text);
#ifndef OCRC_HPP_
#define OCRC_HPP_

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "ocrc.h"

namespace ocrc {

class Error : public std::runtime_error {
 public:
  explicit Error(ocrc_status status) : std::runtime_error(ocrc_error_message()), status_(status) {}
  [[nodiscard]] ocrc_status status() const noexcept { return status_; }

 private:
  ocrc_status status_;
};

inline void check(ocrc_status status) {
  if (status != OCRC_OK) throw Error(status);
}

namespace detail {

template <typename Struct>
Struct sized(Struct value) {
  value.struct_size = sizeof(Struct);
  return value;
}

template <typename Handle, auto Destroy>
class Owner {
 public:
  explicit Owner(Handle* handle = nullptr) noexcept : handle_(handle) {}
  [[nodiscard]] Handle* get() const noexcept { return handle_.get(); }
  [[nodiscard]] Handle* release() noexcept { return handle_.release(); }

 private:
  struct Deleter {
    void operator()(Handle* handle) const { Destroy(handle); }
  };
  std::unique_ptr<Handle, Deleter> handle_;
};

// Calls a function whose last parameter receives a new handle.
template <typename Made, typename Function, typename... Arguments>
Made make(Function function, Arguments... arguments) {
  decltype(std::declval<Made>().get()) handle = nullptr;
  check(function(arguments..., &handle));
  return Made(handle);
}

}  // namespace detail

// Some of a result's lines, words, characters or marks. Valid as long as the result.
template <typename Item>
class Items {
 public:
  using Fetch = const Item* (*)(const ocrc_result* result, uint32_t line, uint32_t index);
  class Iterator;

  Items(Fetch fetch, const ocrc_result* result, uint32_t line, uint32_t size)
      : fetch_(fetch), result_(result), line_(line), size_(size) {}

  [[nodiscard]] uint32_t size() const { return size_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }
  const Item& operator[](uint32_t index) const {
    if (index >= size_) throw std::out_of_range("the result has no item with this index");
    return *fetch_(result_, line_, index);
  }
  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {*this, size_}; }

 private:
  Fetch fetch_;
  const ocrc_result* result_;
  uint32_t line_;
  uint32_t size_;
};

template <typename Item>
class Items<Item>::Iterator {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the standard's names
  using iterator_category = std::forward_iterator_tag;
  using value_type = Item;
  using difference_type = std::ptrdiff_t;
  using pointer = const Item*;
  using reference = const Item&;
  // NOLINTEND(readability-identifier-naming)

  Iterator() = default;
  Iterator(Items items, uint32_t index) : items_(items), index_(index) {}

  reference operator*() const { return items_[index_]; }
  pointer operator->() const { return &items_[index_]; }
  Iterator& operator++() {
    ++index_;
    return *this;
  }
  Iterator operator++(int) { return {items_, index_++}; }
  bool operator==(const Iterator& other) const { return index_ == other.index_; }
  bool operator!=(const Iterator& other) const { return index_ != other.index_; }

 private:
  Items items_{nullptr, nullptr, 0, 0};
  uint32_t index_ = 0;
};

// What it hands out points into it, so a temporary one hands out nothing.
class Result : public detail::Owner<ocrc_result, ocrc_result_destroy> {
 public:
  using Owner::Owner;

  [[nodiscard]] Items<ocrc_line> lines() const& {
    const auto fetch = [](const ocrc_result* result, uint32_t /*line*/, uint32_t index) {
      return ocrc_result_line(result, index);
    };
    return {fetch, get(), 0, ocrc_result_line_count(get())};
  }
  [[nodiscard]] Items<ocrc_span> words(uint32_t line) const& {
    return {ocrc_result_word, get(), line, lines()[line].word_count};
  }
  [[nodiscard]] Items<ocrc_span> characters(uint32_t line) const& {
    return {ocrc_result_character, get(), line, lines()[line].character_count};
  }
  [[nodiscard]] Items<ocrc_mark> marks() const& { return all<ocrc_mark, ocrc_result_mark>(); }
  [[nodiscard]] Items<ocrc_unread> unread() const& {
    return all<ocrc_unread, ocrc_result_unread>();
  }
  [[nodiscard]] const ocrc_tensor& output(uint32_t index) const& {
    const ocrc_tensor* tensor = ocrc_result_output(get(), index);
    if (tensor == nullptr) throw std::out_of_range("the result has no output with this index");
    return *tensor;
  }
  [[nodiscard]] std::string_view json(ocrc_json_options options = {}) & {
    options = detail::sized(options);
    const char* row = nullptr;
    size_t size = 0;
    check(ocrc_result_json(get(), &options, &row, &size));
    return {row, size};
  }
  void lines() const&& = delete;
  void words(uint32_t line) const&& = delete;
  void characters(uint32_t line) const&& = delete;
  void marks() const&& = delete;
  void unread() const&& = delete;
  void output(uint32_t index) const&& = delete;

  // Every line, each with a line end.
  [[nodiscard]] std::string text() const {
    std::string text;
    for (const ocrc_line& line : lines()) text.append(line.text, line.text_size).push_back('\n');
    return text;
  }
  [[nodiscard]] uint32_t turn() const { return ocrc_result_turn(get()); }

 private:
  template <typename Item, const Item* (*item_at)(const ocrc_result*, uint32_t)>
  [[nodiscard]] Items<Item> all() const {
    const auto fetch = [](const ocrc_result* result, uint32_t /*line*/, uint32_t index) {
      return item_at(result, index);
    };
    uint32_t count = 0;
    while (item_at(get(), count) != nullptr) ++count;
    return {fetch, get(), 0, count};
  }
};

// Declare it after its pixels: one that is not collected is cancelled, which may wait for them.
class Job : public detail::Owner<ocrc_job, ocrc_cancel> {
 public:
  using Owner::Owner;

  [[nodiscard]] bool done() const { return ocrc_job_done(get()) != 0; }
  [[nodiscard]] Result collect() { return detail::make<Result>(ocrc_collect, release()); }
};

inline ocrc_image image(const uint8_t* pixels, size_t size, uint32_t width, uint32_t height,
                        ocrc_pixel_format format, uint32_t stride = 0) {
  return {sizeof(ocrc_image), width, height, stride, format, pixels, size, {}, {}};
}

class Devices : public detail::Owner<ocrc_devices, ocrc_devices_destroy> {
 public:
  using Owner::Owner;

  static Devices list() { return detail::make<Devices>(ocrc_devices_list); }
};

// Memory for a picture that the host need not copy. It must not outlive its engine.
class Frame {
 public:
  Frame(ocrc_engine* engine, size_t size) : bytes_(nullptr, {engine}), size_(size) {
    uint8_t* bytes = nullptr;
    check(ocrc_frame_create(engine, size, &bytes));
    bytes_.reset(bytes);
  }

  [[nodiscard]] uint8_t* data() const noexcept { return bytes_.get(); }
  [[nodiscard]] size_t size() const noexcept { return size_; }

 private:
  struct Deleter {
    ocrc_engine* engine;
    void operator()(uint8_t* bytes) const { ocrc_frame_destroy(engine, bytes); }
  };
  std::unique_ptr<uint8_t, Deleter> bytes_;
  size_t size_;
};

class Engine : public detail::Owner<ocrc_engine, ocrc_engine_destroy> {
 public:
  using Owner::Owner;

  static Engine from_file(const std::string& path, ocrc_engine_options options = {}) {
    options = detail::sized(options);
    return detail::make<Engine>(ocrc_engine_from_file, path.c_str(), &options);
  }
  static Engine from_memory(const void* plan, size_t size, ocrc_engine_options options = {}) {
    options = detail::sized(options);
    return detail::make<Engine>(ocrc_engine_from_memory, plan, size, &options);
  }

  [[nodiscard]] ocrc_engine_info info() const {
    auto facts = detail::sized<ocrc_engine_info>({});
    check(ocrc_engine_get_info(get(), &facts));
    return facts;
  }

  [[nodiscard]] Frame frame(size_t size) const { return {get(), size}; }
  [[nodiscard]] Result read(const ocrc_image& page, ocrc_read_options options = {}) const {
    options = detail::sized(options);
    return detail::make<Result>(ocrc_read, get(), &page, &options);
  }
  [[nodiscard]] Job submit(const ocrc_image& page, ocrc_read_options options = {}) const {
    options = detail::sized(options);
    return detail::make<Job>(ocrc_submit, get(), &page, &options);
  }
  [[nodiscard]] Result recognize(const ocrc_image* crops, uint32_t count,
                                 ocrc_read_options options = {}) const {
    options = detail::sized(options);
    return detail::make<Result>(ocrc_recognize, get(), crops, count, &options);
  }
  [[nodiscard]] Result run(const ocrc_tensor* inputs, uint32_t count) const {
    return detail::make<Result>(ocrc_run, get(), inputs, count);
  }
};

}  // namespace ocrc

#endif  // OCRC_HPP_
