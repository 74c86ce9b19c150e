#include "tools/common/internals.h"

#include <exception>

#include "runtime/internals.h"
#include "sdk/engine/handles.h"

namespace ocrc::tools {

void with_internals(const Engine& engine, const std::function<void(const runtime::Call&)>& work) {
  std::exception_ptr failure;  // the runtime is built without exceptions
  const auto guarded = [&](const runtime::Call& call, runtime::Reader& /*reader*/) {
    try {
      work(call);
    } catch (...) {
      failure = std::current_exception();
    }
    return OCRC_OK;
  };
  ocrc_statistics statistics{};
  check(engine.get()->run(statistics, guarded));
  if (failure) std::rethrow_exception(failure);
}

const runtime::Program& program_named(const runtime::Call& call, const std::string& name) {
  const runtime::Program* program = call.variant.program(name.c_str());
  if (program == nullptr) sdk::fail("the plan has no program \"{}\".", name);
  return *program;
}

bool has_run(const Engine& engine, const std::string& program) {
  bool ran = false;
  with_internals(engine, [&](const runtime::Call& call) {
    const runtime::Program* found = call.variant.program(program.c_str());
    ran = found != nullptr && call.context.ports(*found).batch().items != 0;
  });
  return ran;
}

}  // namespace ocrc::tools
