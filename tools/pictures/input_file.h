// A file, a pipe or standard input, read at any offset.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace ocrc::tools {

constexpr std::string_view kStandardInput = "-";

class InputFile {
 public:
  // A pipe is first copied to a temporary file, so that a large one takes no memory.
  explicit InputFile(const std::filesystem::path& path);

  const std::string& label() const { return label_; }  // for messages
  uint64_t size() const { return size_; }

  bool read(uint64_t offset, std::span<char> bytes) const;  // false unless all of them came
  std::string first_bytes(uint64_t at_most) const;

 private:
  struct Close {
    void operator()(std::FILE* stream) const;
  };
  using Stream = std::unique_ptr<std::FILE, Close>;

  Stream spool(std::FILE* pipe) const;
  [[noreturn]] void fail_to_read() const;

  std::string label_;
  Stream stream_;
  uint64_t size_ = 0;
};

}  // namespace ocrc::tools
