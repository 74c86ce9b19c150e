// Any bytes are read as a target record or a tuning file, or are refused with a UserError.
#include "compiler/targets/target.h"

#include <fstream>

#include "compiler/error.h"
#include "compiler/tuning/tuning.h"
#include "tests/fuzz/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace ocrc::compiler;
  constexpr const char* kFile = "input.json";
  std::remove(kFile);  // some file systems flush a file that is overwritten
  std::ofstream(kFile, std::ios::binary)
      << std::string_view(reinterpret_cast<const char*>(data), size);
  static const std::vector<Target> kBuiltIn =
      variant_targets({find_target("mali-g720")}, true, true);
  try {
    variant_targets({find_target(kFile)}, false, true);
    target_record_text(kFile);
  } catch (const UserError&) {
  }
  try {
    const Tuning tuning = read_tuning(kFile);
    std::vector<Target> targets = kBuiltIn;
    apply_tunings({&tuning, 1}, targets);
  } catch (const UserError&) {
  }
  return 0;
}
