// Where the output of `ocrc read` goes: standard output, or a file that appears when it is whole.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "tools/support/files.h"

namespace ocrc::tools {

// Fails if `file` is one of `inputs`, by any name. "-" is standard input among those.
void refuse_to_overwrite(const std::filesystem::path& file,
                         const std::vector<std::filesystem::path>& inputs);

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

}  // namespace ocrc::tools
