#include "sdk/models/built_in.h"

// The assembler copies a file in at no cost; as an array, it would take the compiler seconds.
#define OCRC_EMBED(role)                   \
  asm(".pushsection .rodata\n"             \
      "ocrc_" #role                        \
      "_begin:\n"                          \
      ".incbin \"" OCRC_BUILT_IN "/" #role \
      ".onnx\"\n"                          \
      "ocrc_" #role                        \
      "_end:\n"                            \
      ".popsection");                      \
  extern "C" [[gnu::visibility("hidden")]] const char ocrc_##role##_begin[], ocrc_##role##_end[]

OCRC_EMBED(det);
OCRC_EMBED(rec);
OCRC_EMBED(cls);

namespace ocrc::sdk {

OcrFiles built_in_model() {
  const std::filesystem::path folder = kBuiltInModel;
  return {.name = kBuiltInModel,
          .det = folder / "det.onnx",
          .rec = folder / "rec.onnx",
          .cls = folder / "cls.onnx",
          .contents = {{"det", {ocrc_det_begin, ocrc_det_end}},
                       {"rec", {ocrc_rec_begin, ocrc_rec_end}},
                       {"cls", {ocrc_cls_begin, ocrc_cls_end}}}};
}

}  // namespace ocrc::sdk
