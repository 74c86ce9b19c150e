// Who may use the server.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ocrc::tools {

// An IP address or a name, without a port. No name is looked up.
bool is_loopback(const std::string& host);

// A request's headers; those that it lacks are empty.
struct Credentials {
  std::string host;
  std::string origin;
  std::string fetch_site;
  std::string authorization;
};

enum class Access : uint8_t {
  kEntrance,  // other sites may link to it
  kOpen,      // it needs no key, since it tells nothing
  kKeyed,
};

// Throws a Refusal. `api_key` is empty if the server has none.
void check_access(const Credentials& given, Access access, std::string_view api_key);

}  // namespace ocrc::tools
