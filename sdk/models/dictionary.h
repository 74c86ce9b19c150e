// A recogniser's dictionary as text: one entry a line.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ocrc::sdk {

bool is_utf8(const std::string& text);

// For a text whose lines end with CR alone; any other is left as it is.
std::string with_line_feeds(std::string text);

// Line ends, a byte order mark, blanks after an entry and empty lines at either end make no
// difference. A space and U+3000 are entries. `source` names the text in messages.
std::vector<std::string> parse_dictionary(std::string_view text, std::string_view source);

}  // namespace ocrc::sdk
