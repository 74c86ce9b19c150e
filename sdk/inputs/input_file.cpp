#include "sdk/inputs/input_file.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "sdk/inputs/descriptor.h"
#include "sdk/support/messages.h"
#include "sdk/support/temporary_file.h"

namespace ocrc::sdk {

void InputFile::Close::operator()(std::FILE* stream) const { std::fclose(stream); }

InputFile::InputFile(const std::filesystem::path& path)
    : name_(path.string()), label_(escaped(name_)) {
  if (label_ == kStandardInput) {
    label_ = "standard input";
    stream_ = spool(stdin);
  } else {
    stream_.reset(std::fopen(path.c_str(), "rb"));
    if (!stream_) fail_to_read();
    std::error_code ignored;
    if (is_directory(path, ignored)) {
      fail(
          "{}: this folder holds no pictures.\n"
          "  Name files one by one if their extensions are unusual.",
          label_);
    }
    if (!is_regular_file(path, ignored)) stream_ = spool(stream_.get());
  }
  if (std::fseek(stream_.get(), 0, SEEK_END) != 0) fail_to_read();
  size_ = std::ftell(stream_.get());
}

InputFile::InputFile(std::string name, std::string content)
    : name_(std::move(name)),
      label_(escaped(name_)),
      memory_(std::move(content)),
      size_(memory_.size()) {}

bool InputFile::read(uint64_t offset, std::span<char> bytes) const {
  if (!stream_) {
    return offset <= size_ && memory_.copy(bytes.data(), bytes.size(), offset) == bytes.size();
  }
  return read_at(fileno(stream_.get()), offset, bytes);
}

int InputFile::descriptor() {
  if (!stream_) {
    stream_.reset(fdopen(memfd_create("ocrc-input", MFD_CLOEXEC), "w+b"));
    if (!stream_ || std::fwrite(memory_.data(), 1, size_, stream_.get()) != size_ ||
        std::fflush(stream_.get()) != 0) {
      fail_to_read();
    }
    std::string().swap(memory_);
  }
  return fileno(stream_.get());
}

std::string InputFile::first_bytes(uint64_t at_most) const {
  std::string bytes(std::min(at_most, size_), '\0');
  if (!read(0, bytes)) fail_to_read();
  return bytes;
}

std::string InputFile::take_content() && {
  return stream_ ? first_bytes(size_) : std::move(memory_);
}

InputFile::Stream InputFile::spool(std::FILE* pipe) const {
  const int file = open_temporary_file();
  Stream copy(file < 0 ? nullptr : fdopen(file, "w+b"));
  char chunk[1 << 16];
  while (copy && !std::ferror(copy.get()) && !std::feof(pipe) && !std::ferror(pipe)) {
    std::fwrite(chunk, 1, std::fread(chunk, 1, sizeof(chunk), pipe), copy.get());
  }
  if (std::ferror(pipe)) fail_to_read();
  if (!copy || std::ferror(copy.get()) || std::fflush(copy.get()) != 0) {
    fail("{}: it cannot be copied to {}: {}.\n  Set TMPDIR to a folder with room, or name a file.",
         label_, temporary_folder(), std::strerror(errno));
  }
  return copy;
}

void InputFile::fail_to_read() const {
  fail("{}: {}.\n  Check the path and its permissions.", label_, std::strerror(errno));
}

}  // namespace ocrc::sdk
