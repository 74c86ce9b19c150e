#include "tools/support/files.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <random>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "tools/support/messages.h"

namespace ocrc::tools {

namespace fs = std::filesystem;

namespace {

bool reaches_disk(std::FILE* stream) {
  if (std::fflush(stream) != 0) return false;
#ifdef _WIN32
  return _commit(_fileno(stream)) == 0;
#else
  return fsync(fileno(stream)) == 0 || errno == EINVAL;  // some file systems cannot say
#endif
}

}  // namespace

std::string read_file(const fs::path& file) {
  const auto close = [](FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<FILE, decltype(close)> stream(std::fopen(file.string().c_str(), "rb"),
                                                      close);
  std::string content;
  char chunk[1 << 16];
  while (stream && !std::feof(stream.get()) && !std::ferror(stream.get())) {
    content.append(chunk, std::fread(chunk, 1, sizeof(chunk), stream.get()));
  }
  if (!stream || std::ferror(stream.get())) {
    fail("{}: {}.\n  Check the path and its permissions.", file.string(), std::strerror(errno));
  }
  return content;
}

AtomicFile::AtomicFile(fs::path destination) : destination_(std::move(destination)) {
  std::error_code ignored;
  const fs::file_status status = fs::status(destination_, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    stream_ = std::fopen(destination_.string().c_str(), "wb");
  } else {
    // Renaming over a symbolic link would replace the link, not the file that it names.
    if (fs::exists(status) && fs::is_symlink(destination_, ignored)) {
      destination_ = fs::canonical(destination_);
    }
    partial_ = destination_.parent_path() / std::format(".ocrc-{:08x}", std::random_device()());
    unfinished_.emplace(partial_);
    stream_ = std::fopen(partial_.string().c_str(), "wbx");
    // A private file stays private.
    if (stream_ != nullptr && fs::exists(status))
      fs::permissions(partial_, status.permissions(), ignored);
  }
  if (stream_ == nullptr) fail_to_write(errno);
}

AtomicFile::~AtomicFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (std::error_code ignored; !partial_.empty()) fs::remove(partial_, ignored);
}

void AtomicFile::append(std::string_view bytes) {
  const size_t written = std::fwrite(bytes.data(), 1, bytes.size(), stream_);
  if (written != bytes.size() || std::fflush(stream_) != 0) fail_to_write(errno);
}

void AtomicFile::commit() {
  // Else a power cut could keep the new name and lose its bytes. A new file has nothing to lose.
  if (std::error_code ignored; !partial_.empty() && fs::exists(destination_, ignored)) {
    if (!reaches_disk(stream_)) fail_to_write(errno);
  }
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail_to_write(errno);
  if (partial_.empty()) return;
  std::error_code error;
  fs::rename(partial_, destination_, error);
  if (error) fail_to_write(error.default_error_condition().value());
  partial_.clear();
}

void AtomicFile::commit_as(fs::path other) {
  destination_ = std::move(other);
  commit();
}

void AtomicFile::fail_to_write(int error) const {
  fail("{} cannot be written: {}.\n  Check that its folder exists, is writable and has room.",
       destination_.string(), std::strerror(error));
}

void write_file(const fs::path& file, std::string_view bytes) {
  AtomicFile output(file);
  output.append(bytes);
  output.commit();
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

fs::path user_cache_folder() {
  if (const auto folder = environment_variable("XDG_CACHE_HOME")) return *folder;
  return fs::path(environment_variable("HOME").value_or(".")) / ".cache";
}

fs::path cache_folder() {
  if (const auto folder = environment_variable("OCRC_CACHE_DIR")) return *folder;
  return user_cache_folder() / "ocrc";
}

}  // namespace ocrc::tools
