#include "sdk/inputs/tiff.h"

#include <allheaders.h>
#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "sdk/inputs/metadata.h"
#include "sdk/inputs/orientation.h"

namespace ocrc::sdk {
namespace {

// libtiff's view of one page of a file in memory.
class TiffPage {
 public:
  // The first.
  explicit TiffPage(std::string_view content) : content_(content) {
    static std::once_flag once;
    std::call_once(once, [] {
      TIFFSetErrorHandler(nullptr);
      TIFFSetWarningHandler(nullptr);
    });
    tiff_.reset(TIFFClientOpen(
        "", "rm", this, read, read, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr));
  }
  TiffPage(std::string_view content, uint64_t directory) : TiffPage(content) {
    if (tiff_ && (directory == 0 || TIFFSetSubDirectory(tiff_.get(), directory) == 0))
      tiff_.reset();
  }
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
  static TiffPage& self(thandle_t handle) { return *static_cast<TiffPage*>(handle); }
  static toff_t size(thandle_t handle) { return self(handle).content_.size(); }

  static tmsize_t read(thandle_t handle, void* bytes, tmsize_t wanted) {
    TiffPage& page = self(handle);
    if (page.position_ >= size(handle)) return 0;
    const size_t taken = page.content_.copy(static_cast<char*>(bytes), wanted, page.position_);
    page.position_ += taken;
    return static_cast<tmsize_t>(taken);
  }

  static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    toff_t& position = self(handle).position_;
    position = offset + (whence == SEEK_CUR ? position : whence == SEEK_END ? size(handle) : 0);
    return position;
  }

  std::string_view content_;
  toff_t position_ = 0;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

bool is_on_its_side(const TiffPage& tiff) {
  return swaps_axes(tiff.field<uint16_t>(TIFFTAG_ORIENTATION));
}

// A standard fax has 204 by 98 dpi. Viewers show each row twice, and squashed text reads badly.
int row_repeats(const TiffPage& tiff) {
  const float ratio =
      tiff.field<float>(TIFFTAG_XRESOLUTION) / tiff.field<float>(TIFFTAG_YRESOLUTION);
  return std::round(ratio) == 2 ? 2 : 1;
}

PixPointer decode_upright(const TiffPage& tiff, std::string_view content, size_t directory) {
  if (tiff.field<uint16_t>(TIFFTAG_SAMPLESPERPIXEL) == 1 && TIFFIsTiled(tiff.get()) == 0) {
    return PixPointer(pixReadMemFromMultipageTiff(reinterpret_cast<const uint8_t*>(content.data()),
                                                  content.size(), &directory));
  }

  const auto width = tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH);
  const auto height = tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH);
  // libtiff mirrors but never turns, so ask for the rows as they are stored.
  const int orientation = tiff.field<uint16_t>(TIFFTAG_ORIENTATION);
  PixPointer pix = own(pixCreate(static_cast<int>(width), static_cast<int>(height), 32));
  if (TIFFReadRGBAImageOriented(tiff.get(), width, height, pixGetData(pix.get()), orientation,
                                /*stop on error*/ 1) == 0) {
    return nullptr;
  }
  pixEndianByteSwap(pix.get());
  pixSetSpp(pix.get(), 4);
  return turn_upright(std::move(pix), orientation);
}

}  // namespace

std::vector<uint64_t> tiff_directories(std::string_view content) {
  const TiffPage cursor(content);
  TIFF* tiff = cursor.get();
  if (tiff == nullptr) return {0};
  std::vector<uint64_t> directories(std::max<tdir_t>(1, TIFFNumberOfDirectories(tiff)));
  for (tdir_t page = 0; page < directories.size(); ++page) {
    if (TIFFSetDirectory(tiff, page) != 0) directories[page] = TIFFCurrentDirOffset(tiff);
  }
  if (directories.back() != 0 && TIFFLastDirectory(tiff) == 0) directories.push_back(0);
  return directories;
}

std::pair<int64_t, int64_t> tiff_page_size(std::string_view content, uint64_t directory) {
  const TiffPage tiff(content, directory);
  return {tiff.field<uint32_t>(TIFFTAG_IMAGEWIDTH),
          int64_t{row_repeats(tiff)} * tiff.field<uint32_t>(TIFFTAG_IMAGELENGTH)};
}

Resolution tiff_page_resolution(std::string_view content, uint64_t directory) {
  const TiffPage tiff(content, directory);
  const double scale = units_per_inch(tiff.field<uint16_t>(TIFFTAG_RESOLUTIONUNIT));
  const double x = scale * tiff.field<float>(TIFFTAG_XRESOLUTION);
  const double y = scale * row_repeats(tiff) * tiff.field<float>(TIFFTAG_YRESOLUTION);
  return is_on_its_side(tiff) ? Resolution{y, x} : Resolution{x, y};
}

PixPointer decode_tiff_page(std::string_view content, uint64_t directory) {
  const TiffPage tiff(content, directory);
  PixPointer pix = tiff.get() == nullptr ? nullptr : decode_upright(tiff, content, directory);
  if (!pix || row_repeats(tiff) == 1) return pix;
  const auto repeats = static_cast<float>(row_repeats(tiff));
  return own(is_on_its_side(tiff) ? pixScaleBySampling(pix.get(), repeats, 1)
                                  : pixScaleBySampling(pix.get(), 1, repeats));
}

}  // namespace ocrc::sdk
