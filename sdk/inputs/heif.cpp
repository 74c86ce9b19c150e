#include "sdk/inputs/heif.h"

#include <allheaders.h>

#include <algorithm>
#include <cstring>

#include "sdk/inputs/heif/module.h"
#include "sdk/modules/modules.h"

namespace ocrc::sdk {
namespace {

const HeifDecoder& decoder() {
  static const HeifDecoder* const loaded = reinterpret_cast<decltype(&ocrc_heif_decoder)>(
      module_function("libocrc_heif.so", "ocrc_heif_decoder"))();
  return *loaded;
}

}  // namespace

bool is_heif(std::string_view first_bytes) {
  constexpr std::string_view kBrands[] = {"avif", "avis", "heic", "heim", "heis", "heix",
                                          "hevc", "hevx", "mif1", "mif2", "msf1"};
  return first_bytes.size() >= 12 && first_bytes.substr(4, 4) == "ftyp" &&
         std::ranges::count(kBrands, first_bytes.substr(8, 4)) != 0;
}

std::vector<uint64_t> heif_pictures(std::string_view content) {
  std::vector<uint64_t> pictures = decoder().pictures(content);
  if (pictures.empty()) pictures.push_back(0);
  return pictures;
}

std::pair<int64_t, int64_t> heif_size(std::string_view content, uint64_t picture) {
  return decoder().size(content, picture);
}

PixPointer decode_heif(std::string_view content, uint64_t picture) {
  PixPointer pix;
  decoder().decode(content, picture, [&](const HeifPixels& pixels) {
    pix = own(pixCreateNoInit(pixels.width, pixels.height, 32));
    for (int y = 0; y < pixels.height; ++y) {
      std::memcpy(row_bytes(pix.get(), y), pixels.bytes + y * pixels.stride,
                  size_t{4} * pixels.width);
    }
    pixEndianByteSwap(pix.get());
    if (pixels.has_alpha) pixSetSpp(pix.get(), 4);
  });
  return pix;
}

}  // namespace ocrc::sdk
