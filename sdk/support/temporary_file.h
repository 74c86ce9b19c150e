// Room on a disk for bulk that should not be held in memory.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

namespace ocrc::sdk {

// /tmp comes last, since it is often memory.
inline std::string temporary_folder() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

// The descriptor of a file there that has no name, and so goes when it is closed. -1 on failure.
inline int open_temporary_file() {
  std::string name = temporary_folder() + "/ocrc-XXXXXX";
  const int file = mkostemp(name.data(), O_CLOEXEC);
  if (file >= 0) unlink(name.c_str());
  return file;
}

}  // namespace ocrc::sdk
