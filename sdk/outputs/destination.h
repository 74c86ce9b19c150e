// Where the output of `ocrc read` goes: standard output, or a file that appears when it is whole.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "sdk/support/files.h"

namespace ocrc::sdk {

class Destination {
 public:
  // An empty `file`, or "-", is standard output.
  explicit Destination(std::filesystem::path file);

  bool is_terminal() const;
  void write(std::string_view bytes);
  // Output that lacks some of its pages never replaces a file, but gets a name beside it.
  void commit(bool complete);

 private:
  std::filesystem::path path_;
  std::optional<AtomicFile> file_;
};

}  // namespace ocrc::sdk
