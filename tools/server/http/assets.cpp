#include "tools/server/http/assets.h"

namespace ocrc::tools {

std::span<const Asset> assets() {
  static constexpr Asset kAssets[] = {
#include "assets.inc"
  };
  return kAssets;
}

const char* openapi_outline() {
  return
#include "openapi.inc"
      ;
}

}  // namespace ocrc::tools
