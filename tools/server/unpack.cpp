#include "tools/server/unpack.h"

namespace ocrc::tools {
namespace {

constexpr size_t kLongestName = 1024;
constexpr size_t kLongestValue = 1 << 18;

void check_parameters(const std::vector<Parameter>& parameters) {
  if (parameters.size() > kMostParameters) {
    refuse(kBadRequest, "the request has more than {} parameters.", kMostParameters);
  }
  for (const auto& [name, value] : parameters) {
    if (name.size() > kLongestName || value.size() > kLongestValue) {
      refuse(kBadRequest, "the parameter `{:.40}` is too long. Is it a file without a name?", name);
    }
  }
}

// The parameter `name` is for pictures that came without one.
void name_uploads(Order& order) {
  std::string given = "picture";
  std::erase_if(order.parameters, [&](const Parameter& parameter) {
    if (parameter.name == "name") given = parameter.value;
    return parameter.name == "name";
  });
  for (size_t number = 1; Upload& upload : order.uploads) {
    if (upload.name.empty()) {
      upload.name = order.uploads.size() == 1 ? given : std::format("{} {}", given, number);
    }
    if (upload.name.size() > kLongestName) {
      refuse(kBadRequest, "a file's name is longer than {} bytes.", kLongestName);
    }
    ++number;
  }
}

}  // namespace

void unpack(Order& order) {
  if (order.parse_body) order.parse_body(order);
  if (order.uploads.empty()) refuse_for_no_picture();
  if (order.task == Task::kDrawPage && order.uploads.size() > 1) {
    refuse(kBadRequest, "only one file can be drawn at a time.");
  }
  check_parameters(order.parameters);
  name_uploads(order);
}

}  // namespace ocrc::tools
