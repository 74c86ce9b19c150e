// What a plan says of how it was made.
#pragma once

#include <map>
#include <string>

#include "schemas/plan_generated.h"

namespace ocrc::sdk {

inline std::map<std::string, std::string> provenance_of(const fb::Plan& plan) {
  std::map<std::string, std::string> facts;
  for (const fb::Fact* fact : *plan.provenance()) facts[fact->key()->str()] = fact->value()->str();
  return facts;
}

}  // namespace ocrc::sdk
