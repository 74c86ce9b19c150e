#include "tools/pictures/gif.h"

#include <allheaders.h>
#include <gif_lib.h>

namespace ocrc::tools {
namespace {

int take_bytes(GifFileType* gif, GifByteType* bytes, int wanted) {
  auto& rest = *static_cast<std::string_view*>(gif->UserData);
  const size_t taken = rest.copy(reinterpret_cast<char*>(bytes), wanted);
  rest.remove_prefix(taken);
  return static_cast<int>(taken);
}

}  // namespace

GifHeader read_gif_header(std::string_view content) {
  const auto close = [](GifFileType* gif) { DGifCloseFile(gif, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(&content, take_bytes, nullptr),
                                                          close);
  GraphicsControlBlock control{.TransparentColor = NO_TRANSPARENT_COLOR};
  GifRecordType record{};
  while (gif && DGifGetRecordType(gif.get(), &record) == GIF_OK) {
    if (record == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif.get()) == GIF_OK) {
      return {gif->Image.Width, gif->Image.Height, control.TransparentColor};
    }
    int code = 0;
    GifByteType* block = nullptr;
    if (record != EXTENSION_RECORD_TYPE || DGifGetExtension(gif.get(), &code, &block) != GIF_OK) {
      break;
    }
    if (code == GRAPHICS_EXT_FUNC_CODE && block != nullptr) {
      DGifExtensionToGCB(block[0], block + 1, &control);
    }
    while (block != nullptr) {
      if (DGifGetExtensionNext(gif.get(), &block) != GIF_OK) return {};
    }
  }
  return {};
}

PixPointer decode_gif(std::string_view content) {
  PixPointer pix(pixReadMemGif(reinterpret_cast<const uint8_t*>(content.data()), content.size()));
  const int transparent = read_gif_header(content).transparent_index;
  if (pix && transparent >= 0) pixcmapSetAlpha(pixGetColormap(pix.get()), transparent, 0);
  return pix;
}

}  // namespace ocrc::tools
