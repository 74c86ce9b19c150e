// A temporary file with no name, which holds a document's bulk until the document is written.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>

namespace ocrc::sdk {

struct Extent {
  uint64_t offset = 0;
  size_t size = 0;
};

// Any number of threads may use it at once.
class Spool {
 public:
  Spool();
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  Extent write(std::string_view bytes);
  std::string read(Extent extent) const;

 private:
  int file_;
  std::atomic<uint64_t> size_ = 0;
};

}  // namespace ocrc::sdk
