#include "sdk/outputs/pdf/spool.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <format>
#include <stdexcept>

#include "sdk/support/temporary_file.h"

namespace ocrc::sdk {
namespace {

[[noreturn]] void fail_with_errno() {
  // Not an Error, which would count against one page and let the batch go on.
  throw std::runtime_error(
      std::format("the PDF's pages cannot be kept in {}: {}.\n"
                  "  Set TMPDIR to a folder with room for the whole PDF.",
                  temporary_folder(), std::strerror(errno)));
}

}  // namespace

Spool::Spool() : file_(open_temporary_file()) {
  if (file_ < 0) fail_with_errno();
}

Spool::~Spool() { close(file_); }

Extent Spool::write(std::string_view bytes) {
  const Extent extent{size_.fetch_add(bytes.size()), bytes.size()};
  for (auto offset = static_cast<off_t>(extent.offset); !bytes.empty();) {
    const ssize_t count = pwrite(file_, bytes.data(), bytes.size(), offset);
    if (count <= 0) fail_with_errno();
    bytes.remove_prefix(count);
    offset += count;
  }
  return extent;
}

std::string Spool::read(Extent extent) const {
  std::string bytes(extent.size, '\0');
  for (size_t done = 0; done < bytes.size();) {
    const ssize_t count =
        pread(file_, &bytes[done], bytes.size() - done, static_cast<off_t>(extent.offset + done));
    if (count <= 0) fail_with_errno();
    done += count;
  }
  return bytes;
}

}  // namespace ocrc::sdk
