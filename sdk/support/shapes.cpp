#include "sdk/support/shapes.h"

#include <algorithm>
#include <charconv>

#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

Shapes parse_shapes(const std::vector<std::string>& arguments,
                    const std::vector<std::string>& input_names) {
  Shapes shapes;
  for (const std::string& argument : arguments) {
    const size_t equals = argument.rfind('=');
    const bool named = equals != std::string::npos;
    std::string name = named ? argument.substr(0, equals) : "";
    if (!named && input_names.size() == 1) name = input_names[0];
    if (std::ranges::count(input_names, name) == 0) {
      fail("--shape {} does not name an input.\n  Write NAME=SIZES, where NAME is one of: {}.",
           argument, join(input_names, ", "));
    }
    std::vector<int64_t> sizes;
    for (const std::string& digits : split(argument.substr(named ? equals + 1 : 0), ',')) {
      int32_t size = 0;
      const char* end = digits.data() + digits.size();
      if (std::from_chars(digits.data(), end, size).ptr != end || (size < 1 && size != -1)) {
        fail("--shape {}: \"{}\" is not a size.\n  Write it as in --shape {}=1,3,224,224.",
             argument, digits, name);
      }
      sizes.push_back(size);
    }
    shapes[name] = sizes;
  }
  return shapes;
}

}  // namespace ocrc::sdk
