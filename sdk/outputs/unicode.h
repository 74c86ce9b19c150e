// Text that may hold anything, such as a file name, made fit for a document.
#pragma once

#include <string>
#include <string_view>

namespace ocrc::sdk {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

// Removes the first character of `text`, which is not empty. Tabs and line ends come back as a
// space; other controls, non-characters and bytes that are not UTF-8 as kReplacementCharacter.
char32_t take_printable(std::string_view& text);

// The whole text, through take_printable.
std::string printable(std::string_view text);

// Printable, and escaped for XML or HTML: as content, or as an attribute in either kind of quotes.
std::string markup_escaped(std::string_view text);

// Cells of a terminal: two for a wide character, none for a combining one.
int display_width(std::string_view text);

bool starts_right_to_left(std::string_view text);

}  // namespace ocrc::sdk
