// Whole-file input and output. Failures are thrown as Error, with the path in the message.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sdk/support/unfinished_files.h"

namespace ocrc::sdk {

using Paths = std::vector<std::filesystem::path>;

constexpr std::string_view kStandardInput = "-";

std::string read_file(const std::filesystem::path& file);
void read_in_pieces(const std::filesystem::path& file,
                    const std::function<void(std::string_view)>& take);

// `error` is an errno.
[[noreturn]] void fail_to_write(const std::filesystem::path& file, int error);

// A file that appears whole, at commit(), or not at all. An existing one is untouched until then.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path destination);
  // Is written under a name that is the caller's own, beside the destination. Follows no link.
  AtomicFile(std::filesystem::path destination, const std::string& partial_name);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void append(std::string_view bytes);
  void commit();
  void commit_as(std::filesystem::path other);  // in the same folder

  const std::filesystem::path& destination() const { return destination_; }
  const std::filesystem::path& partial() const { return partial_; }
  std::FILE* stream() const { return stream_; }

 private:
  void open_partial(const std::string& name);

  std::filesystem::path destination_;
  std::filesystem::path partial_;  // empty for a stream, which is written directly
  std::optional<UnfinishedFile> unfinished_;
  std::FILE* stream_ = nullptr;
};

void write_file(const std::filesystem::path& file, std::string_view bytes);

// Whether it ends in a slash, or is a folder already.
bool names_folder(const std::filesystem::path& path);

// With those above it.
void make_folder(const std::filesystem::path& folder);

// Fails if `output` is one of `inputs`, by any name. Those may include kStandardInput.
void refuse_to_overwrite(const std::filesystem::path& output, const Paths& inputs);

// For before slow work: fails unless each output can be written, and is neither an input nor
// another output. Empty paths are passed over.
void check_outputs(const Paths& outputs, const Paths& inputs);

// For a program's start. Else the next file to be opened would take the place of a closed standard
// stream, and be written to or read in its stead. The stream then fails as a closed one should.
void hold_closed_standard_streams();

inline std::string_view as_chars(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

// Nothing when the variable is unset or empty.
std::optional<std::string> environment_variable(const char* name);

}  // namespace ocrc::sdk
