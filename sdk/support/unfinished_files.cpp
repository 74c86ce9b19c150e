#include "sdk/support/unfinished_files.h"

#include <csignal>

#ifndef _WIN32
#include <unistd.h>
#endif

namespace ocrc::sdk {
namespace {

// A signal handler may not take a lock. A file that finds no slot is merely left behind.
std::atomic<const char*> unfinished[64];

}  // namespace

UnfinishedFile::UnfinishedFile(const std::filesystem::path& file) : name_(file.string()) {
  for (std::atomic<const char*>& slot : unfinished) {
    if (const char* vacant = nullptr; slot.compare_exchange_strong(vacant, name_.c_str())) {
      slot_ = &slot;
      return;
    }
  }
}

UnfinishedFile::~UnfinishedFile() {
  if (slot_ != nullptr) *slot_ = nullptr;
}

void remove_unfinished_files_on_signals() {
#ifndef _WIN32  // which cannot remove an open file
  const auto remove_and_end = [](int signal) {
    for (const std::atomic<const char*>& slot : unfinished) {
      if (const char* name = slot) unlink(name);
    }
    std::signal(signal, SIG_DFL);
    std::raise(signal);
  };
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
    if (std::signal(signal, remove_and_end) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // a write past the limit then fails, and says so
#endif
}

}  // namespace ocrc::sdk
