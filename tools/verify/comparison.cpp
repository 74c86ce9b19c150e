#include "tools/verify/comparison.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "sdk/support/messages.h"
#include "tools/inspect/description.h"
#include "tools/inspect/memory_plan.h"

namespace ocrc::tools {
namespace {

// Rounding adds up from layer to layer; PP-OCR gathers up to 0.044 and 0.0005.
constexpr double kHalfTolerance = 0.1;
constexpr double kFloatTolerance = 0.003;
// Of FP32 kernels whose weights were stored as FP16, and of the CPU's narrow products.
constexpr double kRoundedWeightsTolerance = 0.01;
constexpr double kNarrowProductsTolerance = 0.25;

// The size of a value that matters, so that a result of all zeros can be judged.
constexpr double kTensorUnit = 1e-4;
constexpr double kOutputUnit = 1e-2;
constexpr double kByteUnit = 255;

// In L2 norm. Values that the probe leaves undefined, as under a root, do not count.
double relative_error(const std::vector<float>& actual, const std::vector<float>& expected,
                      double unit) {
  double error = 0;
  double norm = 0;
  for (size_t i = 0; i < expected.size(); ++i) {
    const double wanted = expected[i];
    if (!std::isfinite(wanted)) continue;
    if (!std::isfinite(actual[i])) return std::numeric_limits<double>::infinity();
    error += (actual[i] - wanted) * (actual[i] - wanted);
    norm += wanted * wanted + unit * unit;
  }
  return error == 0 ? 0 : std::sqrt(error / norm);
}

double tolerance_of(const fb::Variant& variant) {
  if (variant.full_precision())
    return variant.rounded_weights() ? kRoundedWeightsTolerance : kFloatTolerance;
  return variant.backend() == fb::Backend::Cpu ? kNarrowProductsTolerance : kHalfTolerance;
}

class Comparison {
 public:
  Comparison(const fb::Program& program, const Reference& reference, double tolerance)
      : program_(program), expected_(reference.expected), tolerance_(tolerance) {}

  void compare_steps(VariantRun& run) {
    for (uint32_t turn = 0; turn < runtime::turn_count(program_) && divergence_.is_null(); ++turn) {
      run.run_step(turn);
      const uint32_t index = runtime::step_of_turn(program_, turn);
      const fb::StoredTensor* result = program_.steps()->Get(index)->source()->result();
      if (result == nullptr) continue;
      const auto expected = expected_.tensors.find(result->key()->str());
      const bool is_known = expected != expected_.tensors.end();
      if (is_known && expected->second.empty()) continue;
      const std::vector<float> actual = run.read(*result);
      if (!is_known || expected->second.size() != actual.size()) {
        ++unmatched_;
        continue;
      }
      const double error = relative_error(actual, expected->second, kTensorUnit);
      errors_.push_back({{"step", index}, {"error", error}});
      if (diverges(error)) blame(index);
    }
  }

  void compare_outputs(const std::vector<std::vector<float>>& outputs) {
    size_t output = 0;
    for (uint32_t index = 0; index < program_.ports()->size() && divergence_.is_null(); ++index) {
      const fb::Port& port = *program_.ports()->Get(index);
      if (!port.output()) continue;
      const double unit = port.element() == fb::Element::U8 ? kByteUnit : kOutputUnit;
      const double error = relative_error(outputs[output], expected_.outputs[output], unit);
      ++output;
      // Rounding may rightly swap two classes that are nearly tied; their scores are compared.
      if (port.element() == fb::Element::U32 || !diverges(error)) continue;
      divergence_["output"] = port.name()->str();
      if (has_sources(program_)) blame(first_step_towards(index));
    }
  }

  void add_to(sdk::Json& report) const {
    report["steps_compared"] = errors_.size();
    report["steps_unmatched"] = unmatched_;
    report["largest_error"] = largest_;
    report["tolerance"] = tolerance_;
    report["step_errors"] = errors_;
    report["divergence"] = divergence_;
  }

  std::string fault() const {
    if (divergence_.is_null()) return "";
    std::string place = divergence_.contains("output")
                            ? std::format("output \"{}\"", plain(divergence_["output"]))
                            : "";
    if (divergence_.contains("step")) {
      place += std::format("{}step {} ({}), from {}", place.empty() ? "" : ", after ",
                           plain(divergence_["step"]), plain(divergence_["label"]),
                           plain(divergence_["nodes"]));
    }
    return std::format("{}: relative error {:.2g}, where {} is allowed", place, largest_,
                       tolerance_);
  }

 private:
  bool diverges(double error) {
    largest_ = std::max(largest_, error);
    return error > tolerance_;
  }

  void blame(uint32_t index) {
    const fb::Step& step = *program_.steps()->Get(index);
    divergence_["step"] = index;
    divergence_["label"] = step.label()->str();
    divergence_["nodes"] = nodes_of(step);
  }

  // The step that writes a port, or that leaves it partial results, which could not be compared.
  uint32_t first_step_towards(uint32_t port) const {
    const auto& steps = *program_.steps();
    const ArenaBuffers buffers = arena_buffers(program_);
    for (uint32_t index = 0; index < steps.size(); ++index) {
      const auto& bindings = *steps[index]->bindings();
      if (std::none_of(bindings.begin(), bindings.end(), [&](const fb::Binding* binding) {
            return binding->space() == fb::Space::Port && binding->index() == port;
          })) {
        continue;
      }
      for (const fb::Binding* binding : bindings) {
        if (binding->space() != fb::Space::Arena) continue;
        const uint32_t writer = buffers.at(binding->index()).first_step;
        if (steps[writer]->source()->result() == nullptr) return writer;
      }
      return index;
    }
    return steps.size() - 1;
  }

  const fb::Program& program_;
  const compiler::Expectation& expected_;
  double tolerance_;
  double largest_ = 0;
  sdk::Json errors_ = sdk::Json::array();
  int unmatched_ = 0;
  sdk::Json divergence_;
};

}  // namespace

std::string compare_program(VariantRun& run, const fb::Variant& variant, const fb::Program& program,
                            const Reference& reference, sdk::Json& report) {
  if (!run.fits(reference.expected)) {
    sdk::fail(
        "{} has other inputs or outputs than the plan's \"{}\".\n"
        "  Give the model that the plan was compiled from; `ocrc inspect` names it.",
        reference.file, program.name()->str());
  }
  bool overflowed = false;
  const std::vector<std::vector<float>> outputs = run.run(reference.expected, overflowed);
  Comparison comparison(program, reference, tolerance_of(variant));
  if (has_sources(program)) comparison.compare_steps(run);
  comparison.compare_outputs(outputs);
  report["against"] = reference.file;
  report["is_source"] = reference.is_source;
  comparison.add_to(report);
  if (const std::string fault = comparison.fault(); !fault.empty()) {
    return std::format("\"{}\" first diverges from {} at {}", program.name()->str(), reference.file,
                       fault);
  }
  return overflowed ? std::format("\"{}\" overflows FP16", program.name()->str()) : "";
}

}  // namespace ocrc::tools
