// The models that `verify --against` names, run by the CPU interpreter.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "compiler/plan/expectation.h"
#include "schemas/plan_generated.h"

namespace ocrc::tools {

struct Reference {
  std::string file;
  bool is_source = false;  // the plan was compiled from these very bytes
  compiler::Expectation expected;
};

// By the program that each stands for.
using References = std::map<std::string, Reference>;

// Each model takes its input as the plan's program does. Fails if one fits no program.
References load_references(const fb::Plan& plan, const std::vector<std::string>& models);

}  // namespace ocrc::tools
