// The rules that keep a plan's indices and ranges inside its memory, whatever its programs are for.
#pragma once

#include <cstdint>

#include "runtime/plan/layout.h"

// Leaves the enclosing check, naming the first rule that the plan breaks.
#define OCRC_RULE(holds, rule) \
  if (!(holds)) return rule
#define OCRC_RULES(check) \
  if (const Fault fault = (check)) return fault

namespace ocrc::runtime {

using Fault = const char*;  // null when all is well

Fault check_variants(const fb::Plan& plan);

// For the checks that a program's user makes of its ports.

// Null when there is no such port.
const fb::Extent* port_bytes(const fb::Program& program, const char* name, bool output);
// Whether `extent` is exactly `count` for each `per`; in a program whose cross is 1, Cell will do
// for Granule.
bool is_exactly(const fb::Extent& extent, uint64_t count, fb::Per per);
// Whether a port holds `count` bytes for each item, in a program whose items may be single cells.
bool holds_per_item(const fb::Extent* bytes, uint64_t count, const fb::Program& program);

}  // namespace ocrc::runtime
