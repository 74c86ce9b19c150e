// JSON output, with keys in the order written.
#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <string>

namespace ocrc::sdk {

using Json = nlohmann::ordered_json;

// Bytes that are not UTF-8, as a file name may hold, become U+FFFD.
inline std::string to_text(const Json& value, int indent = -1) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n';
}

inline double rounded(double value, int decimals) {
  const double scale = std::pow(10.0, decimals);
  return std::round(value * scale) / scale;
}

}  // namespace ocrc::sdk
