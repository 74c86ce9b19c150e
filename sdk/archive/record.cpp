#include "sdk/archive/record.h"

#include <sys/file.h>
#include <sys/stat.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <array>
#include <cerrno>
#include <iomanip>
#include <sstream>
#include <thread>

#include "sdk/models/sha256.h"
#include "sdk/support/files.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFileName = ".ocrc-record";
constexpr std::chrono::milliseconds kLockInterval{100};

// A row is these, each in quotes, so that a name may hold any bytes. A later release may add more.
auto fields_of(auto& entry) {
  return std::array{&entry.name,          &entry.wanted,       &entry.source,
                    &entry.recipe,        &entry.input.sha256, &entry.input.stamp,
                    &entry.output.sha256, &entry.output.stamp, &entry.replaced};
}

std::string row_of(const RecordEntry& entry) {
  std::ostringstream row;
  for (const std::string* field : fields_of(entry)) row << std::quoted(*field) << ' ';
  return row.str() + '\n';
}

}  // namespace

FileVersion version_of(const fs::path& file, const FileVersion& known) {
  const std::string stamp = settled_stamp(file);
  if (!stamp.empty() && stamp == known.stamp) return known;
  return {sha256_of_content(file), stamp};
}

std::string name_key(const std::string& name) {
  std::string key;
  const auto* bytes = reinterpret_cast<const uint8_t*>(name.data());
  for (size_t at = 0; at < name.size();) {
    const size_t start = at;
    UChar32 code = 0;
    U8_NEXT(bytes, at, name.size(), code);
    if (code < 0) {
      key.append(name, start, at - start);
      continue;
    }
    char folded[U8_MAX_LENGTH];
    size_t size = 0;
    code = u_foldCase(code, U_FOLD_CASE_DEFAULT);
    U8_APPEND_UNSAFE(folded, size, code);
    key.append(folded, size);
  }
  return key;
}

void Record::Close::operator()(std::FILE* stream) const {
  flock(fileno(stream), LOCK_UN);  // a child process may still have it open
  std::fclose(stream);
}

Record::Record(const fs::path& folder, const std::function<void()>& waiting)
    : path_(folder / kFileName) {
  make_folder(folder);
  for (bool noted = false;;) {
    if (try_to_lock()) {
      if (load()) return;
      rewrite();
      continue;
    }
    if (!std::exchange(noted, true)) {
      note("another run is writing to {}; waiting for it to end.", escaped(folder.string()));
    }
    waiting();
    std::this_thread::sleep_for(kLockInterval);
  }
}

bool Record::try_to_lock() {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path_, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    fail("{} is not a plain file.\n  Move it away: ocrc keeps its record under that name.",
         escaped(path_.string()));
  }
  file_.reset(std::fopen(path_.c_str(), "abe"));
  if (!file_) fail_to_write(path_, errno);
  // Any other error says that this file system has no locks.
  if (flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0) return errno != EWOULDBLOCK;
  // The run that held the lock may have put a new file in its place.
  struct stat locked{};
  struct stat named{};
  return fstat(fileno(file_.get()), &locked) == 0 && stat(path_.c_str(), &named) == 0 &&
         locked.st_ino == named.st_ino;
}

// False if the file needs rewriting: its last row was cut short, or most of its rows are outdated.
bool Record::load() {
  entries_.clear();
  std::istringstream rows(read_file(path_));
  size_t count = 0;
  bool whole = true;
  for (std::string rest; rows.peek() != EOF; ++count) {
    RecordEntry entry;
    for (std::string* field : fields_of(entry)) rows >> std::quoted(*field);
    whole = std::getline(rows, rest) && !rows.eof();
    if (whole) entries_[name_key(entry.name)] = entry;
  }
  return whole && count <= 3 * entries_.size();
}

void Record::rewrite() const {
  std::string rows;
  for (const auto& [key, entry] : entries_) rows += row_of(entry);
  write_file(path_, rows);
}

const RecordEntry* Record::find(const std::string& name) const {
  const auto found = entries_.find(name_key(name));
  return found == entries_.end() ? nullptr : &found->second;
}

void Record::put(const RecordEntry& entry) {
  RecordEntry& kept = entries_[name_key(entry.name)];
  if (kept == entry) return;
  const std::string row = row_of(entry);
  // A row after one that was cut short would be lost with it.
  if (std::ferror(file_.get()) != 0 ||
      std::fwrite(row.data(), 1, row.size(), file_.get()) != row.size() ||
      std::fflush(file_.get()) != 0) {
    fail_to_write(path_, errno);
  }
  kept = entry;
}

}  // namespace ocrc::sdk
