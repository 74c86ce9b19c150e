#include "tools/pictures/jpeg.h"

#include <allheaders.h>
#include <turbojpeg.h>

namespace ocrc::tools {

PixPointer decode_jpeg(std::string_view content) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> owner(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  void* jpeg = owner.get();
  const auto* bytes = reinterpret_cast<const uint8_t*>(content.data());
  if (jpeg == nullptr || tj3DecompressHeader(jpeg, bytes, content.size()) != 0) return nullptr;

  const int space = tj3Get(jpeg, TJPARAM_COLORSPACE);
  if (space == TJCS_CMYK || space == TJCS_YCCK) {
    return PixPointer(pixReadMem(bytes, content.size()));  // TurboJPEG does not turn these to RGB
  }
  const bool grey = space == TJCS_GRAY;
  PixPointer pix = own(
      pixCreate(tj3Get(jpeg, TJPARAM_JPEGWIDTH), tj3Get(jpeg, TJPARAM_JPEGHEIGHT), grey ? 8 : 32));
  if (tj3Decompress8(jpeg, bytes, content.size(), reinterpret_cast<uint8_t*>(pixGetData(pix.get())),
                     4 * pixGetWpl(pix.get()), grey ? TJPF_GRAY : TJPF_RGBX) != 0) {
    return nullptr;
  }
  pixEndianByteSwap(pix.get());
  return pix;
}

}  // namespace ocrc::tools
