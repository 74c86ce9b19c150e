#include "sdk/inputs/gif.h"

#include <allheaders.h>
#include <gif_lib.h>

#include <vector>

namespace ocrc::sdk {
namespace {

class GifReader {
 public:
  explicit GifReader(std::string_view content)
      : rest_(content), gif_(DGifOpen(&rest_, take_bytes, nullptr)) {}
  GifReader(const GifReader&) = delete;
  GifReader& operator=(const GifReader&) = delete;
  ~GifReader() { DGifCloseFile(gif_, nullptr); }

  const GifImageDesc& frame() const { return gif_->Image; }

  bool find_frame() {
    GifRecordType record{};
    while (gif_ != nullptr && DGifGetRecordType(gif_, &record) == GIF_OK) {
      if (record == IMAGE_DESC_RECORD_TYPE) return DGifGetImageDesc(gif_) == GIF_OK;
      if (record != EXTENSION_RECORD_TYPE || !read_extension()) break;
    }
    return false;
  }

  PixPointer read_frame() {
    const ColorMapObject* palette = frame().ColorMap ? frame().ColorMap : gif_->SColorMap;
    if (palette == nullptr) return nullptr;
    PixPointer pix = own(pixCreate(frame().Width, frame().Height, 8));
    for (const auto [first, step] : passes()) {
      for (int y = first; y < frame().Height; y += step) {
        if (DGifGetLine(gif_, row_bytes(pix.get(), y), frame().Width) != GIF_OK) return nullptr;
      }
    }
    pixEndianByteSwap(pix.get());
    PixColormap* colours = pixcmapCreate(8);
    for (int i = 0; i < 256; ++i) {  // pixels may name entries that the file lacks
      const GifColorType colour = i < palette->ColorCount ? palette->Colors[i] : GifColorType{};
      pixcmapAddRGBA(colours, colour.Red, colour.Green, colour.Blue,
                     i == control_.TransparentColor ? 0 : 255);
    }
    pixSetColormap(pix.get(), colours);
    return pix;
  }

 private:
  struct Rows {
    int first;
    int step;
  };

  static int take_bytes(GifFileType* gif, GifByteType* bytes, int wanted) {
    auto& rest = *static_cast<std::string_view*>(gif->UserData);
    const size_t taken = rest.copy(reinterpret_cast<char*>(bytes), wanted);
    rest.remove_prefix(taken);
    return static_cast<int>(taken);
  }

  bool read_extension() {
    int code = 0;
    GifByteType* block = nullptr;
    if (DGifGetExtension(gif_, &code, &block) != GIF_OK) return false;
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
      DGifExtensionToGCB(block[0], block + 1, &control_);
    }
    while (block != nullptr) {
      if (DGifGetExtensionNext(gif_, &block) != GIF_OK) return false;
    }
    return true;
  }

  std::vector<Rows> passes() const {
    if (frame().Interlace) return {{0, 8}, {4, 8}, {2, 4}, {1, 2}};
    return {{0, 1}};
  }

  std::string_view rest_;
  GifFileType* gif_;
  GraphicsControlBlock control_{.TransparentColor = NO_TRANSPARENT_COLOR};
};

}  // namespace

std::pair<int64_t, int64_t> gif_size(std::string_view content) {
  GifReader reader(content);
  if (!reader.find_frame()) return {};
  return {reader.frame().Width, reader.frame().Height};
}

PixPointer decode_gif(std::string_view content) {
  GifReader reader(content);
  return reader.find_frame() ? reader.read_frame() : nullptr;
}

}  // namespace ocrc::sdk
