// From the text of options to choices, and from those to the runtime's options. What makes no sense
// is a UsageError, which spells names as the front end does.
#pragma once

#include <filesystem>

#include "sdk/options/table.h"

namespace ocrc::sdk {

// The values that it takes, in words, such as "a number in the range 0 to 1".
std::string wanted_by(const Option& option);

// An option that repeats adds to what it has.
void set_option(ReadChoices& choices, const Option& option, std::string_view text,
                FrontEnd front_end);

// Refuses options that exclude each other, or that the format cannot show. Without a format, takes
// the one that they or `output` imply. Only a folder takes several.
void settle_format(ReadChoices& choices, const std::filesystem::path& output, FrontEnd front_end);

// Every option that is given, with its value. Choices that differ have different texts.
std::string text_of(const ReadChoices& choices);

// Points into `choices`.
ocrc_read_options runtime_options(const ReadChoices& choices);

}  // namespace ocrc::sdk
