// PNG and WebP files are both a run of chunks, each with an 8-byte head: a name and a size.
#pragma once

#include <optional>
#include <string_view>

#include "sdk/inputs/integers.h"

namespace ocrc::sdk {

struct ChunkLayout {
  size_t first_chunk;
  size_t name_at;
  size_t size_at;
  uint32_t (*integer_at)(std::string_view bytes, size_t at, size_t size);
  size_t tail_bytes;
  size_t alignment;
};

inline constexpr ChunkLayout kPngChunks{8, 4, 0, big_endian_at, 4, 1};
inline constexpr ChunkLayout kWebPChunks{12, 0, 4, little_endian_at, 0, 2};

struct Chunk {
  std::string_view name;
  std::string_view body;
};

class ChunkReader {
 public:
  ChunkReader(std::string_view file, const ChunkLayout& layout)
      : file_(file), layout_(layout), at_(layout.first_chunk) {}

  // Nothing at the file's end, or for a chunk that is cut short.
  std::optional<Chunk> next() {
    constexpr size_t kHeadBytes = 8;
    const size_t size = layout_.integer_at(file_, at_ + layout_.size_at, 4);
    const size_t end = at_ + kHeadBytes + size + layout_.tail_bytes;
    if (end > file_.size()) return std::nullopt;
    const Chunk chunk{file_.substr(at_ + layout_.name_at, 4), file_.substr(at_ + kHeadBytes, size)};
    at_ = end + size % layout_.alignment;
    return chunk;
  }

 private:
  std::string_view file_;
  const ChunkLayout& layout_;
  size_t at_;
};

}  // namespace ocrc::sdk
