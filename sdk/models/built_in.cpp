#include "sdk/models/built_in.h"

// The assembler copies a file in at no cost; as an array, it would take the compiler seconds.
#define OCRC_EMBED(folder, role)                    \
  asm(".pushsection .rodata\n"                      \
      "ocrc_" #role                                 \
      "_begin:\n"                                   \
      ".incbin \"" OCRC_MODELS "/" folder "/" #role \
      ".onnx\"\n"                                   \
      "ocrc_" #role                                 \
      "_end:\n"                                     \
      ".popsection");                               \
  extern "C" [[gnu::visibility("hidden")]] const char ocrc_##role##_begin[], ocrc_##role##_end[]

OCRC_EMBED("latin-mini", det);
OCRC_EMBED("latin-mini", rec);
OCRC_EMBED("latin-mini", cls);
OCRC_EMBED("script", script);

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

std::string_view built_in_script_classifier() { return {ocrc_script_begin, ocrc_script_end}; }

}  // namespace ocrc::sdk
