#include "sdk/support/files.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <random>
#include <set>

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <sys/epoll.h>
#include <unistd.h>
#endif

#include "sdk/support/messages.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

namespace {

// A device, a pipe, or whatever the shell has opened: that may be a log, which must not be
// replaced.
bool is_stream(const fs::path& file) {
  std::error_code ignored;
  const fs::file_status status = fs::status(file, ignored);
  const fs::path folder = file.parent_path();
  return fs::exists(status) && (!fs::is_regular_file(status) || folder == "/dev" ||
                                folder == "/dev/fd" || folder == "/proc/self/fd");
}

bool reaches_disk(std::FILE* stream) {
  if (std::fflush(stream) != 0) return false;
#ifdef _WIN32
  return _commit(_fileno(stream)) == 0;
#else
  return fsync(fileno(stream)) == 0 || errno == EINVAL;  // some file systems cannot say
#endif
}

}  // namespace

void fail_to_write(const fs::path& file, int error) {
  fail("{} cannot be written: {}.\n  Check that its folder exists, is writable and has room.",
       escaped(file.string()), std::strerror(error));
}

void read_in_pieces(const fs::path& file, const std::function<void(std::string_view)>& take) {
  const auto close = [](FILE* stream) { std::fclose(stream); };
  const std::unique_ptr<FILE, decltype(close)> stream(std::fopen(file.string().c_str(), "rb"),
                                                      close);
  char chunk[1 << 16];
  while (stream && !std::feof(stream.get()) && !std::ferror(stream.get())) {
    take({chunk, std::fread(chunk, 1, sizeof(chunk), stream.get())});
  }
  if (!stream || std::ferror(stream.get())) {
    fail("{}: {}.\n  Check the path and its permissions.", escaped(file.string()),
         std::strerror(errno));
  }
}

std::string read_file(const fs::path& file) {
  std::string content;
  read_in_pieces(file, [&](std::string_view piece) { content += piece; });
  return content;
}

AtomicFile::AtomicFile(fs::path destination) : destination_(std::move(destination)) {
  if (is_stream(destination_)) {
    stream_ = std::fopen(destination_.string().c_str(), "ab");
    if (stream_ == nullptr) fail_to_write(destination_, errno);
    return;
  }
  // Renaming over a symbolic link would replace the link, not the file that it names.
  if (std::error_code ignored;
      fs::exists(destination_, ignored) && fs::is_symlink(destination_, ignored)) {
    destination_ = fs::canonical(destination_);
  }
  open_partial(std::format(".ocrc-{:08x}", std::random_device()()));
}

AtomicFile::AtomicFile(fs::path destination, const std::string& partial_name)
    : destination_(std::move(destination)) {
  std::error_code ignored;
  fs::remove(destination_.parent_path() / partial_name, ignored);
  open_partial(partial_name);
}

void AtomicFile::open_partial(const std::string& name) {
  partial_ = destination_.parent_path() / name;
  unfinished_.emplace(partial_);
  stream_ = std::fopen(partial_.string().c_str(), "wbx");
  if (stream_ == nullptr) fail_to_write(destination_, errno);
  // A private file stays private.
  std::error_code ignored;
  const fs::file_status status = fs::status(destination_, ignored);
  if (fs::is_regular_file(status)) fs::permissions(partial_, status.permissions(), ignored);
}

AtomicFile::~AtomicFile() {
  if (stream_ != nullptr) std::fclose(stream_);
  if (std::error_code ignored; !partial_.empty()) fs::remove(partial_, ignored);
}

void AtomicFile::append(std::string_view bytes) {
  const size_t written = std::fwrite(bytes.data(), 1, bytes.size(), stream_);
  if (written != bytes.size() || std::fflush(stream_) != 0) fail_to_write(destination_, errno);
}

void AtomicFile::commit() {
  // Else a power cut could keep the new name and lose its bytes. A new file has nothing to lose.
  if (std::error_code ignored; !partial_.empty() && fs::exists(destination_, ignored)) {
    if (!reaches_disk(stream_)) fail_to_write(destination_, errno);
  }
  if (std::fclose(std::exchange(stream_, nullptr)) != 0) fail_to_write(destination_, errno);
  if (partial_.empty()) return;
  std::error_code error;
  fs::rename(partial_, destination_, error);
  if (error) fail_to_write(destination_, error.default_error_condition().value());
  partial_.clear();
}

void AtomicFile::commit_as(fs::path other) {
  destination_ = std::move(other);
  commit();
}

void write_file(const fs::path& file, std::string_view bytes) {
  AtomicFile output(file);
  output.append(bytes);
  output.commit();
}

bool names_folder(const fs::path& path) {
  std::error_code ignored;
  return !path.empty() && path != "-" && (!path.has_filename() || fs::is_directory(path, ignored));
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail_to_write(folder, error.default_error_condition().value());
}

void refuse_to_overwrite(const fs::path& output, const Paths& inputs) {
  std::error_code ignored;
  if (!fs::is_regular_file(output, ignored)) return;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(output, input == kStandardInput ? "/dev/stdin" : input, ignored)) {
      fail("{} is also an input, and would be lost.\n  Give the output another name or folder.",
           escaped(output.string()));
    }
  }
}

void check_outputs(const Paths& outputs, const Paths& inputs) {
  std::set<fs::path> seen;
  for (const fs::path& output : outputs) {
    refuse_to_overwrite(output, inputs);
    if (output.empty() || is_stream(output)) continue;
    const AtomicFile must_be_writable(output);
    if (!seen.insert(fs::weakly_canonical(fs::absolute(output))).second) {
      throw UsageError(
          std::format("{} is named twice: outputs need files of their own", output.string()));
    }
  }
}

void hold_closed_standard_streams() {
#ifndef _WIN32
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // It takes the lowest free number, and cannot be read, written or opened as /dev/stdout.
    if (fcntl(stream, F_GETFD) < 0) epoll_create1(0);
  }
#endif
}

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace ocrc::sdk
