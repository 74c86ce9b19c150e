// Files by UTF-8 path.
#pragma once

#include <cstdint>

#include "runtime/base/vector.h"

namespace ocrc::runtime {

class MappedFile {
 public:
  MappedFile() = default;
  ~MappedFile();
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;

  Status open(const char* path);
  [[nodiscard]] Span<const uint8_t> bytes() const {
    return {static_cast<const uint8_t*>(address_), size_};
  }

 private:
  void* address_ = nullptr;
  size_t size_ = 0;
};

// Makes the folders above `path`, then replaces the file so that readers see all of it or none.
Status replace_file(const char* path, Span<const uint8_t> bytes);

}  // namespace ocrc::runtime
