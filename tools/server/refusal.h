// Why a request gets no result.
#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <utility>

namespace ocrc::tools {

struct Reason {
  int status;
  const char* code;
};

inline constexpr Reason kBadRequest{400, "bad_request"};
inline constexpr Reason kBadKey{401, "bad_key"};
inline constexpr Reason kForeignPage{403, "foreign_page"};
inline constexpr Reason kNotFound{404, "not_found"};
inline constexpr Reason kWrongMethod{405, "wrong_method"};
inline constexpr Reason kSlowClient{408, "slow_client"};
inline constexpr Reason kTooLarge{413, "too_large"};
inline constexpr Reason kBadPicture{422, "bad_picture"};
inline constexpr Reason kBusy{429, "busy"};
inline constexpr Reason kClientLeft{499, "client_left"};
inline constexpr Reason kServerFault{500, "server_fault"};
inline constexpr Reason kNoDevice{503, "no_device"};
inline constexpr Reason kOutOfMemory{503, "out_of_memory"};
inline constexpr Reason kStuck{503, "stuck"};
inline constexpr Reason kTimeout{503, "timeout"};

// The message goes to the client, and may quote its request: it is never logged.
class Refusal : public std::runtime_error {
 public:
  Refusal(Reason reason, const std::string& message) : runtime_error(message), reason_(reason) {}
  Reason reason() const { return reason_; }

 private:
  Reason reason_;
};

template <typename... Args>
[[noreturn]] void refuse(Reason reason, std::format_string<Args...> format, Args&&... args) {
  throw Refusal(reason, std::format(format, std::forward<Args>(args)...));
}

}  // namespace ocrc::tools
