// An owning pointer to Leptonica's picture type.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

struct Pix;

namespace ocrc::sdk {

struct DestroyPix {
  void operator()(Pix* pix) const;
};

using PixPointer = std::unique_ptr<Pix, DestroyPix>;

// Is told a page's number of pixels before they are allocated, and may wait until there is room.
using Reserve = std::function<void(uint64_t pixels)>;

// Takes the result of a Leptonica conversion, which is null only when memory has run out.
PixPointer own(Pix* pix);

// For a decoder to fill with bytes in order, which pixEndianByteSwap then makes Leptonica's words.
uint8_t* row_bytes(Pix* pix, int y);

}  // namespace ocrc::sdk
