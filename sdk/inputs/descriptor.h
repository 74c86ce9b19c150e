// An open file or socket of the system's.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <span>
#include <utility>

namespace ocrc::sdk {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  int get() const { return number_; }

 private:
  int number_;
};

// False unless all of them came.
inline bool read_at(int file, uint64_t offset, std::span<char> bytes) {
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t taken =
        pread(file, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (taken == 0) errno = ENODATA;  // the file has shrunk
    if (taken <= 0) return false;
    done += taken;
  }
  return true;
}

}  // namespace ocrc::sdk
