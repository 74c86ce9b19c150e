// A file, a pipe, standard input or bytes in memory, read at any offset.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "sdk/support/files.h"

namespace ocrc::sdk {

class InputFile {
 public:
  // A pipe is first copied to a temporary file, so that a large one takes no memory.
  explicit InputFile(const std::filesystem::path& path);
  InputFile(std::string name, std::string content);

  const std::string& name() const { return name_; }
  const std::string& label() const { return label_; }  // for messages
  uint64_t size() const { return size_; }

  bool read(uint64_t offset, std::span<char> bytes) const;  // false unless all of them came
  std::string first_bytes(uint64_t at_most) const;
  std::string take_content() &&;
  // For another process to read it by. Bytes in memory move to a file in memory.
  int descriptor();

 private:
  struct Close {
    void operator()(std::FILE* stream) const;
  };
  using Stream = std::unique_ptr<std::FILE, Close>;

  Stream spool(std::FILE* pipe) const;
  [[noreturn]] void fail_to_read() const;

  std::string name_;
  std::string label_;
  Stream stream_;
  std::string memory_;  // without a stream
  uint64_t size_ = 0;
};

}  // namespace ocrc::sdk
