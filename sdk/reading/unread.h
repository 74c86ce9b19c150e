// What to tell a user about lines in scripts that the plan cannot read.
#pragma once

#include <string>

#include "sdk/outputs/page.h"

namespace ocrc::sdk {

// More of its text is unread than read.
bool is_mostly_unread(const Page& page);

// How many lines are unread and in which scripts; then, on an indented line, what would read them.
// Empty if there are none.
std::string describe_unread(const Page& page);

}  // namespace ocrc::sdk
