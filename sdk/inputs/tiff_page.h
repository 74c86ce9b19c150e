// libtiff's view of one page of a file in memory.
#pragma once

#include <tiffio.h>

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace ocrc::sdk {

class TiffPage {
 public:
  // The first.
  explicit TiffPage(std::string_view content) : content_(content) { open(); }
  TiffPage(std::string_view content, uint64_t directory);
  TiffPage(const TiffPage&) = delete;
  TiffPage& operator=(const TiffPage&) = delete;

  TIFF* get() const { return tiff_.get(); }  // null when the page cannot be opened

  template <typename Value>
  Value field(uint32_t tag) const {
    Value value = 0;
    if (tiff_) TIFFGetFieldDefaulted(tiff_.get(), tag, &value);
    return value;
  }

 private:
  void open();
  static TiffPage& self(thandle_t handle) { return *static_cast<TiffPage*>(handle); }
  static toff_t size(thandle_t handle) { return self(handle).content_.size(); }
  static tmsize_t read(thandle_t handle, void* bytes, tmsize_t wanted);
  static toff_t seek(thandle_t handle, toff_t offset, int whence);

  std::string_view content_;
  std::string header_;  // is read in place of the content's
  toff_t position_ = 0;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

}  // namespace ocrc::sdk
