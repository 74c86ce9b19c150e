#include "sdk/outputs/destination.h"

#include <unistd.h>

#include "sdk/support/messages.h"

namespace ocrc::sdk {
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

}  // namespace ocrc::sdk
