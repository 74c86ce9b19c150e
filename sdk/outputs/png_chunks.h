// The parts of a PNG file, still compressed. No PNG library gives them out.
#pragma once

#include <string_view>
#include <vector>

#include "sdk/inputs/chunks.h"

namespace ocrc::sdk {

struct PngChunks {
  static constexpr std::string_view kSignature = "\x89PNG\r\n\x1A\n";

  int bits = 0;  // in a sample or an index
  bool colour = false;
  bool indexed = false;
  bool transparent = false;
  bool interlaced = false;
  bool complete = false;
  std::string_view palette;
  std::vector<std::string_view> data;  // together, one zlib stream of filtered rows

  explicit PngChunks(std::string_view file) {
    for (ChunkReader chunks(file, kPngChunks); const auto chunk = chunks.next();) {
      take(chunk->name, chunk->body);
      if (complete) return;
    }
  }

 private:
  void take(std::string_view name, std::string_view body) {
    if (name == "IHDR" && body.size() == 13) {
      bits = body[8];
      indexed = (body[9] & 1) != 0;
      colour = (body[9] & 2) != 0;
      transparent = (body[9] & 4) != 0;
      interlaced = body[12] != 0;
    }
    if (name == "tRNS") transparent = true;
    if (name == "PLTE") palette = body;
    if (name == "IDAT") data.push_back(body);
    if (name == "IEND") complete = true;
  }
};

}  // namespace ocrc::sdk
