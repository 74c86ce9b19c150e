#include "tools/server/http/guard.h"

#include <arpa/inet.h>
#include <openssl/crypto.h>
#include <openssl/sha.h>

#include <array>

#include "sdk/support/text.h"
#include "tools/server/refusal.h"

namespace ocrc::tools {
namespace {

std::string without_port(const std::string& host) {
  if (host.starts_with('[')) return host.substr(1, host.find(']') - 1);
  return host.substr(0, host.find(':'));
}

std::array<unsigned char, SHA256_DIGEST_LENGTH> digest_of(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return digest;
}

// The time that it takes tells nothing of the key.
bool bears_key(std::string_view authorization, std::string_view key) {
  constexpr std::string_view kScheme = "bearer ";
  if (sdk::lower_case(std::string(authorization.substr(0, kScheme.size()))) != kScheme)
    return false;
  const auto given = digest_of(authorization.substr(kScheme.size()));
  return CRYPTO_memcmp(given.data(), digest_of(key).data(), given.size()) == 0;
}

}  // namespace

bool is_loopback(const std::string& host) {
  in_addr four{};
  in6_addr six{};
  if (inet_pton(AF_INET, host.c_str(), &four) == 1) {
    return ntohl(four.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
  }
  if (inet_pton(AF_INET6, host.c_str(), &six) == 1) return IN6_IS_ADDR_LOOPBACK(&six);
  return sdk::lower_case(host) == "localhost";
}

void check_access(const Credentials& given, Access access, std::string_view api_key) {
  const bool by_other_site = given.fetch_site == "cross-site" || given.fetch_site == "same-site";
  // Behind a proxy the two may rightly differ, and the key keeps other pages out.
  const bool other_origin =
      api_key.empty() && !given.origin.empty() && given.origin != "http://" + given.host;
  if (other_origin || (by_other_site && access != Access::kEntrance)) {
    refuse(kForeignPage, "pages of other sites may not use this server.");
  }
  if (api_key.empty()) {
    // A site can point its own name at this address, and the browser then takes it for ours.
    if (!given.host.empty() && !is_loopback(without_port(given.host))) {
      refuse(kForeignPage,
             "without an API key, the server answers only to localhost or a loopback address. Use "
             "one of those, or start it with OCRC_API_KEY set.");
    }
  } else if (access == Access::kKeyed && !bears_key(given.authorization, api_key)) {
    refuse(kBadKey, "the API key is {}. Send the header `Authorization: Bearer KEY`.",
           given.authorization.empty() ? "missing" : "wrong");
  }
}

}  // namespace ocrc::tools
