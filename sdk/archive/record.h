// What ocrc has written in an output folder, and from what. It is a hidden file in that folder.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <unordered_map>

namespace ocrc::sdk {

struct FileVersion {
  std::string sha256;
  std::string stamp;  // while it is the same, so is the content; may be empty

  bool operator==(const FileVersion&) const = default;
};

// Reads the file, unless its stamp is that of `known`.
FileVersion version_of(const std::filesystem::path& file, const FileVersion& known);

// Paths start at the output folder.
struct RecordEntry {
  std::string name;
  std::string wanted;  // its name, had that been free; empty for a file beside an output
  std::string source;
  std::string recipe;  // stands for the model and the options; empty if pages are missing
  FileVersion input;
  FileVersion output;
  std::string replaced;  // the SHA-256 of the output before, which an interruption may have left

  bool operator==(const RecordEntry&) const = default;
};

// The same for names that a disk which ignores case would take for one.
std::string name_key(const std::string& name);

// One at a time is open for a folder, among all processes.
class Record {
 public:
  // Calls `waiting` again and again while another is open.
  Record(const std::filesystem::path& folder, const std::function<void()>& waiting);

  // By name_key().
  const std::unordered_map<std::string, RecordEntry>& entries() const { return entries_; }
  const RecordEntry* find(const std::string& name) const;  // null if there is none
  // Appends a row, which takes the place of any earlier one for that name.
  void put(const RecordEntry& entry);

 private:
  struct Close {
    void operator()(std::FILE* stream) const;
  };

  bool try_to_lock();
  bool load();
  void rewrite() const;

  const std::filesystem::path path_;
  std::unique_ptr<std::FILE, Close> file_;
  std::unordered_map<std::string, RecordEntry> entries_;
};

}  // namespace ocrc::sdk
