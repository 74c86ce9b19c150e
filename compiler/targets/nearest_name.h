#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ocrc::compiler {

// A sentence such as ` Did you mean "mali-g720"?`, or nothing when no name is close.
std::string suggest_name(std::string_view typed, const std::vector<std::string>& names);

}  // namespace ocrc::compiler
