#pragma once

#include "runtime/plan/verify.h"

namespace ocrc::runtime::cpu {

// That every operation's tensors, weights and ports have the sizes that its kernel will use.
Fault check_variant(const fb::Plan& plan, const fb::Variant& variant);

}  // namespace ocrc::runtime::cpu
