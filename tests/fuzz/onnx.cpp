// Any bytes import as a graph, or are refused with a UserError. No other exception may escape.
#include "compiler/error.h"
#include "compiler/formats/formats.h"
#include "compiler/import/import.h"
#include "tests/fuzz/fuzzer.h"

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace ocrc::compiler;
  if (size == 0) return -1;  // that would mean "read the file"
  try {
    import_model(load_onnx("model.onnx", {reinterpret_cast<const char*>(data), size}), {});
  } catch (const UserError&) {
  }
  return 0;
}
