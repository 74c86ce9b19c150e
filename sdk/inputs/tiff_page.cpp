#include "sdk/inputs/tiff_page.h"

#include <mutex>

namespace ocrc::sdk {

// libtiff is shown a header that makes this page the first. To move to any other, it would walk
// through all the file's pages.
TiffPage::TiffPage(std::string_view content, uint64_t directory) : content_(content) {
  if (directory == 0) return;
  const bool big_endian = content.starts_with('M');
  const size_t offset_bytes = content[big_endian ? 3 : 2] == TIFF_VERSION_BIG ? 8 : 4;
  header_ = content.substr(0, offset_bytes);
  for (size_t i = 0; i < offset_bytes; ++i) {
    header_ += static_cast<char>(directory >> 8 * (big_endian ? offset_bytes - 1 - i : i));
  }
  open();
}

void TiffPage::open() {
  static std::once_flag once;
  std::call_once(once, [] {
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
  });
  tiff_.reset(TIFFClientOpen(
      "", "rm", this, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr));
}

tmsize_t TiffPage::read(thandle_t handle, void* bytes, tmsize_t wanted) {
  TiffPage& page = self(handle);
  if (page.position_ >= size(handle)) return 0;
  auto* to = static_cast<char*>(bytes);
  const size_t taken = page.content_.copy(to, wanted, page.position_);
  if (page.position_ < page.header_.size()) page.header_.copy(to, taken, page.position_);
  page.position_ += taken;
  return static_cast<tmsize_t>(taken);
}

toff_t TiffPage::seek(thandle_t handle, toff_t offset, int whence) {
  toff_t& position = self(handle).position_;
  position = offset + (whence == SEEK_CUR ? position : whence == SEEK_END ? size(handle) : 0);
  return position;
}

}  // namespace ocrc::sdk
