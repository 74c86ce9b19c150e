// Everything after import: the passes, a variant for each target, and the plan.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/backends/lower.h"
#include "compiler/compile.h"
#include "compiler/plan/plan_writer.h"
#include "compiler/tuning/tuning.h"

namespace ocrc::compiler {

// A model after all the work that no tile changes, from which any number of plans can be made.
class Compilation {
 public:
  Compilation(std::vector<Graph> graphs, std::optional<TextSettings> text, CompileOptions options);

  // One for each variant.
  [[nodiscard]] const std::vector<Target>& targets() const { return targets_; }
  // They point into this object.
  [[nodiscard]] std::vector<Program> programs(const Target& target) const;
  [[nodiscard]] std::vector<uint8_t> plan(std::span<const Tuning> tunings = {}) const;

 private:
  [[nodiscard]] TextObserver dump() const;

  CompileOptions options_;
  std::optional<TextSettings> text_;
  std::vector<Target> targets_;
  std::vector<Graph> graphs_;
  std::vector<Graph> half_graphs_;
  std::vector<Graph> ieee_half_graphs_;
  std::vector<Graph> narrow_cpu_graphs_;
  std::vector<KnownAnswers> answers_;
  std::vector<LayerFacts> layers_;
};

}  // namespace ocrc::compiler
