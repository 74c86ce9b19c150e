// Compiles the kernels of lowered programs and writes the plan file.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/plan/layers.h"
#include "compiler/plan/self_test.h"

namespace ocrc::compiler {

struct Variant {
  Target target;
  std::vector<Program> programs;
};

struct RecogniserText {
  std::string program;
  std::vector<std::string> characters;
  float squeeze = 1;
};

struct TextSettings {
  std::vector<std::string> characters;
  float pixel_threshold = 0;
  float box_threshold = 0;
  float unclip_ratio = 0;
  float squeeze = 1;
  std::vector<RecogniserText> recognisers{};
  std::vector<ScriptClass> scripts{};
};

struct PlanContents {
  std::map<std::string, std::string> provenance;
  std::optional<TextSettings> text;
  std::vector<KnownAnswers> answers;  // one for each program of a variant
  std::vector<Variant> variants;
  std::vector<LayerFacts> layers{};  // like `answers`; may be left empty
  bool narrow_weights = false;       // FP32 kernels too get weights that were stored as FP16
};

std::vector<uint8_t> write_plan(const PlanContents& contents);

fb::Binding binding_of(const Program& program, const BufferUse& use);

}  // namespace ocrc::compiler
