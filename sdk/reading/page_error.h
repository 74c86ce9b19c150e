// Why a page, or a whole input, could not be read.
#pragma once

#include <string>

#include "sdk/engine/handles.h"
#include "sdk/inputs/limits.h"

namespace ocrc::sdk {

class PageError : public Error {
 public:
  PageError(ocrc_status status, const std::string& message) : Error(message), status_(status) {}

  // The runtime's, or OCRC_FILE_ERROR for what cannot be opened or decoded.
  ocrc_status status() const { return status_; }
  // The fault lies with an option or the device, so every later page would repeat it.
  bool is_fatal() const {
    return status_ == OCRC_INVALID_ARGUMENT || status_ == OCRC_TIMEOUT ||
           status_ == OCRC_DEVICE_LOST;
  }

 private:
  ocrc_status status_;
};

// For a step that opens or decodes.
template <typename Step>
auto blaming_the_picture(const Step& step) {
  try {
    return step();
  } catch (const TooManyPixels& error) {
    throw PageError(OCRC_TOO_LARGE, error.what());
  } catch (const Error& error) {
    throw PageError(OCRC_FILE_ERROR, error.what());
  }
}

// For a call of the runtime. The page's `name` may be empty.
template <typename Call>
Result blaming_the_page(const std::string& name, const Call& call) {
  try {
    return call();
  } catch (const RuntimeError& error) {
    const bool named = !name.empty() && error.status() != OCRC_INVALID_ARGUMENT;
    throw PageError(error.status(), (named ? name + ": " : "") + error.what());
  }
}

}  // namespace ocrc::sdk
