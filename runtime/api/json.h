// The one writer of a page's JSON, for the C interface and so for the tools and the bindings.
#pragma once

#include "runtime/api/result.h"

namespace ocrc::runtime {

// Replaces what result.json holds, and ends it with a zero.
Status write_json(const ocrc_json_options& options, ocrc_result& result);

}  // namespace ocrc::runtime
