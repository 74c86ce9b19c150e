// A body such as {"image": "BASE64", "words": true}.
#pragma once

#include <string>

#include "tools/server/service.h"

namespace ocrc::tools {

// Adds its pictures and parameters to the order, refusing more than `most_values` of them.
void add_json_body(std::string text, size_t most_values, Order& order);

}  // namespace ocrc::tools
