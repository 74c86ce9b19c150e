#include "tools/outputs/destination.h"

#include <sys/stat.h>
#include <unistd.h>

#include "tools/pictures/input_file.h"
#include "tools/support/messages.h"

namespace ocrc::tools {
namespace {

namespace fs = std::filesystem;

fs::path unused_name_beside(const fs::path& file) {
  for (int attempt = 1;; ++attempt) {
    fs::path name = file;
    name.replace_extension(std::format(".partial{}{}", attempt == 1 ? "" : std::to_string(attempt),
                                       file.extension().string()));
    if (!fs::exists(fs::symlink_status(name))) return name;
  }
}

}  // namespace

void refuse_to_overwrite(const fs::path& file, const std::vector<fs::path>& inputs) {
  struct stat output{};
  if (stat(file.c_str(), &output) != 0 || !S_ISREG(output.st_mode)) return;
  for (const fs::path& path : inputs) {
    struct stat input{};
    if ((path == kStandardInput ? fstat(STDIN_FILENO, &input) : stat(path.c_str(), &input)) == 0 &&
        input.st_dev == output.st_dev && input.st_ino == output.st_ino) {
      fail("{} is also an input, and would be lost.\n  Give -o another name or folder.",
           file.string());
    }
  }
}

Destination::Destination(fs::path file) : path_(std::move(file)) {
  if (path_.empty() || path_ == "-") return;
  file_.emplace(path_);
}

bool Destination::is_terminal() const { return isatty(fileno(file_ ? file_->stream() : stdout)); }

void Destination::write(std::string_view bytes) {
  if (file_) {
    file_->append(bytes);
  } else {
    print(bytes);
  }
}

void Destination::commit(bool complete) {
  if (!file_) return;
  if (complete || file_->partial().empty() || !fs::exists(path_)) return file_->commit();
  const fs::path beside = unused_name_beside(file_->destination());
  file_->commit_as(beside);
  note("{} is kept, since not everything could be read; the rest is in {}", path_.string(),
       beside.string());
}

}  // namespace ocrc::tools
