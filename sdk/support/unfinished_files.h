// Files that are being written, so that an interrupted program can remove them.
#pragma once

#include <atomic>
#include <filesystem>
#include <string>

namespace ocrc::sdk {

// Lists a file for as long as it lives.
class UnfinishedFile {
 public:
  explicit UnfinishedFile(const std::filesystem::path& file);
  UnfinishedFile(const UnfinishedFile&) = delete;
  UnfinishedFile& operator=(const UnfinishedFile&) = delete;
  ~UnfinishedFile();

 private:
  std::string name_;
  std::atomic<const char*>* slot_ = nullptr;
};

// For a program to call, not a library: it sets signal handlers.
void remove_unfinished_files_on_signals();

}  // namespace ocrc::sdk
