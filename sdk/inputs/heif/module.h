// HEIC and AVIF, as a module: their codecs are large, and few runs need them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

namespace ocrc::sdk {

// RGBA with 8 bits a channel.
struct HeifPixels {
  const uint8_t* bytes;
  int width;
  int height;
  ptrdiff_t stride;
  bool has_alpha;
};

// Sizes and pixels are those of the picture as it is shown: cropped, turned and mirrored.
struct HeifDecoder {
  // The numbers of the file's pictures, without thumbnails, depth maps and the like. None, a size
  // of zero or no call of `use` means that the file is damaged.
  std::vector<uint64_t> (*pictures)(std::string_view content);
  std::pair<int64_t, int64_t> (*size)(std::string_view content, uint64_t picture);
  void (*decode)(std::string_view content, uint64_t picture,
                 const std::function<void(const HeifPixels&)>& use);
};

}  // namespace ocrc::sdk

extern "C" [[gnu::visibility("default")]] const ocrc::sdk::HeifDecoder* ocrc_heif_decoder();
