#include "tools/trials/outputs.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/internals.h"
#include "sdk/engine/handles.h"
#include "tools/common/internals.h"

namespace ocrc::tools {
namespace {

constexpr size_t kStretch = 1024;
constexpr double kHalfTolerance = 0.03;
constexpr double kFloatTolerance = 0.003;
// A probability in a byte may round either way, and a steep sigmoid lies before it.
constexpr double kLeastByteScale = 255;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

Output decode(std::string name, const uint8_t* bytes, uint64_t size, fb::Element element) {
  Output output{std::move(name),
                std::vector<float>(static_cast<size_t>(size / runtime::element_bytes(element))),
                element == fb::Element::U8 ? kLeastByteScale : 0};
  for (size_t i = 0; i < output.values.size(); ++i) {
    output.values[i] = static_cast<float>(runtime::element_at(bytes, element, i));
  }
  return output;
}

double mean_square(const std::vector<float>& values) {
  double sum = 0;
  for (const double value : values) sum += std::isfinite(value) ? value * value : 0;
  return sum / static_cast<double>(std::max<size_t>(values.size(), 1));
}

}  // namespace

std::vector<Output> outputs_of(const Engine& engine, const std::string& name,
                               int64_t feature_bytes) {
  std::vector<Output> outputs;
  with_internals(engine, [&](const runtime::Call& call) {
    const runtime::Program& program = program_named(call, name);
    const runtime::Ports& ports = call.context.ports(program);
    for (uint32_t i = 0; i < program.spec->ports()->size(); ++i) {
      const fb::Port& port = *program.spec->ports()->Get(i);
      // Rounding may rightly swap two classes that are nearly tied; their scores are compared.
      if (!port.output() || port.element() == fb::Element::U32) continue;
      outputs.push_back(decode(port.name()->str(), ports.output(i),
                               runtime::evaluate(*port.bytes(), ports.batch()), port.element()));
    }
    if (feature_bytes <= 0 || program.spec->self_test() == nullptr) return;
    for (const fb::Check* test : *program.spec->self_test()->checks()) {
      if (test->where()->space() != fb::Space::Arena) continue;
      const uint64_t size =
          std::min<uint64_t>(feature_bytes, test->where()->size()) * ports.batch().cells();
      std::vector<uint8_t> copy(size);
      check(call.context.read_arena(program, *test->where(), {copy.data(), copy.size()}));
      outputs.push_back(decode("features", copy.data(), size, test->element()));
    }
  });
  return outputs;
}

double difference(const Output& actual, const Output& expected) {
  const size_t count = expected.values.size();
  if (actual.values.size() != count) return kInfinity;
  const double usual_square =
      std::max(mean_square(expected.values), expected.least_scale * expected.least_scale);
  double worst = 0;
  for (size_t first = 0; first < count; first += kStretch) {
    const size_t end = std::min(first + kStretch, count);
    double error = 0;
    double norm = 0;
    for (size_t i = first; i < end; ++i) {
      const double is = actual.values[i];
      const double should_be = expected.values[i];
      if (std::isfinite(is) != std::isfinite(should_be)) return kInfinity;
      if (!std::isfinite(is)) continue;
      error += (is - should_be) * (is - should_be);
      norm += should_be * should_be;
    }
    norm = std::max(norm, usual_square * static_cast<double>(end - first));
    if (error > 0) worst = std::max(worst, std::sqrt(error / norm));
  }
  return worst;
}

double allowed_difference(const Engine& engine) {
  bool full_precision = false;
  with_internals(engine, [&](const runtime::Call& call) {
    full_precision = call.variant.spec().full_precision();
  });
  return full_precision ? kFloatTolerance : kHalfTolerance;
}

}  // namespace ocrc::tools
