// A scanned page, decoded from its stream in the PDF without being drawn.
#pragma once

#include <optional>
#include <string_view>

#include "sdk/inputs/pdf_messages.h"
#include "sdk/inputs/pix.h"
#include "sdk/inputs/pixel_buffer.h"

namespace ocrc::sdk {

// The quickest way. Nothing unless the scan is the whole page, upright, and of a usual kind.
std::optional<PlainPixels> decode_plain_scan(const ScanFacts& scan, std::string_view stream,
                                             const PageSize& page);

// As it is stored. Null if it is damaged.
PixPointer decode_scan(const ScanFacts& scan, std::string_view stream);

// Turned, and placed on a white page. Opaque, and of 8 or 32 bits.
PixPointer scan_on_page(PixPointer pix, const ScanFacts& scan, const PageSize& page);

}  // namespace ocrc::sdk
