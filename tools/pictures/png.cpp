#include "tools/pictures/png.h"

#include <allheaders.h>
#include <png.h>

namespace ocrc::tools {

PixPointer decode_png(std::string_view content) {
  png_image png{.version = PNG_IMAGE_VERSION};
  const std::unique_ptr<png_image, decltype(&png_image_free)> release(&png, png_image_free);
  if (png_image_begin_read_from_memory(&png, content.data(), content.size()) == 0) return nullptr;

  const bool has_alpha = (png.format & PNG_FORMAT_FLAG_ALPHA) != 0;
  const bool grey = !has_alpha && (png.format & PNG_FORMAT_FLAG_COLOR) == 0;
  png.format = grey ? PNG_FORMAT_GRAY : PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;  // or deep samples are taken as linear, and brightened
  PixPointer pix =
      own(pixCreate(static_cast<int>(png.width), static_cast<int>(png.height), grey ? 8 : 32));
  if (png_image_finish_read(&png, nullptr, pixGetData(pix.get()), 4 * pixGetWpl(pix.get()),
                            nullptr) == 0) {
    return nullptr;
  }
  pixEndianByteSwap(pix.get());
  if (has_alpha) pixSetSpp(pix.get(), 4);
  return pix;
}

}  // namespace ocrc::tools
