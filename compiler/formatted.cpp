#include "compiler/formatted.h"

namespace ocrc::compiler {

std::string format_arguments(std::string_view format, std::format_args arguments) {
  return std::vformat(format, arguments);
}

}  // namespace ocrc::compiler
