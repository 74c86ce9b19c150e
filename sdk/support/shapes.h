// Input shapes as the command line spells them: "x=1,3,224,224".
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ocrc::sdk {

using Shapes = std::map<std::string, std::vector<int64_t>>;

// "NAME=" may be left out when the network has one input.
Shapes parse_shapes(const std::vector<std::string>& arguments,
                    const std::vector<std::string>& input_names);

}  // namespace ocrc::sdk
