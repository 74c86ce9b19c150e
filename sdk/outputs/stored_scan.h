// Compressed pictures that PDF readers take, and browsers do not: faxes, JPEG 2000, and JPEG data
// inside a TIFF.
#pragma once

#include <optional>

#include "sdk/outputs/stored_picture.h"

namespace ocrc::sdk {

// Nothing for any other picture. `directory` is a TIFF page's, and `pixels` what it decodes to.
std::optional<StoredPicture> store_scan(std::string_view file_content, uint64_t directory,
                                        const ocrc_image& pixels);

}  // namespace ocrc::sdk
