// Finds a target's record, as JSON: a built-in one, a user's file, or the one for a device.
#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

namespace ocrc::compiler {

// In the order written, which is the order that users are shown.
using Record = nlohmann::ordered_json;

// Each has whatever it extends merged in.
Record builtin_record(std::string_view name);
Record file_record(std::string_view path);
Record device_record(const Record& device);

}  // namespace ocrc::compiler
