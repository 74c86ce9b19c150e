// Where a plan file's bytes go.
#pragma once

#include <cstddef>

#include "schemas/plan_generated.h"
#include "sdk/support/json.h"

namespace ocrc::tools {

// The bytes of each part, by its name. What is shared counts once, so they add up to `file_bytes`.
sdk::Json bytes_by_part(const fb::Plan& plan, size_t file_bytes);

}  // namespace ocrc::tools
