// Bytes as text, for a data: URL.
#pragma once

#include <openssl/evp.h>

#include <cstdint>
#include <string>
#include <string_view>

namespace ocrc::sdk {

inline void append_base64(std::string& text, std::string_view bytes) {
  const size_t start = text.size();
  text.resize(start + (bytes.size() + 2) / 3 * 4);
  EVP_EncodeBlock(reinterpret_cast<uint8_t*>(&text[start]),
                  reinterpret_cast<const uint8_t*>(bytes.data()), static_cast<int>(bytes.size()));
}

}  // namespace ocrc::sdk
