#include "compiler/plan/self_test.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "compiler/parallel.h"
#include "compiler/plan/plan_writer.h"

namespace ocrc::compiler {
namespace {

// Enough to see a broken kernel, and small beside the weights.
constexpr size_t kMostExpected = 8192;
// A check allows some times the error of the coarse results, since a false alarm refuses a good
// driver; but no less than the first of these, and no more than its program's.
constexpr double kMargin = 4;
constexpr double kFewValues = 16;
constexpr std::array kTolerances = {0.01F, 0.03F, 0.1F, 0.25F};  // by Rounding
constexpr float kMostTolerance = 0.9F;                           // all zeros must fail
// The kernels rank allowed classes by logits in fixed point, with steps of up to half this.
constexpr double kLeastLead = 0.25;

template <typename T>
void append_bytes(std::vector<uint8_t>& bytes, std::span<const T> values) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  bytes.insert(bytes.end(), first, first + values.size_bytes());
}

std::vector<float> padded_features(const std::vector<Results>& batch, TensorId id) {
  std::vector<float> values;
  for (const Results& results : batch) {
    const Array& array = results.tensors[id];
    for (int pixel = 0; pixel < array.pixels(); ++pixel) {
      std::ranges::copy(array.pixel(pixel), std::back_inserter(values));
      values.resize(round_up<size_t>(values.size(), kGroupChannels));
    }
  }
  return values;
}

// The shortest start that gives all of `bytes` when it is repeated, by Knuth, Morris and Pratt.
size_t period_of(std::span<const uint8_t> bytes) {
  std::vector<uint32_t> border(bytes.size() + 1);
  for (size_t i = 1; i < bytes.size(); ++i) {
    uint32_t length = border[i];
    while (length > 0 && bytes[i] != bytes[length]) length = border[length];
    border[i + 1] = bytes[i] == bytes[length] ? length + 1 : 0;
  }
  return bytes.size() - border.back();
}

std::vector<float> output_values(const std::vector<Results>& batch, size_t output) {
  std::vector<float> values;
  for (const Results& results : batch)
    std::ranges::copy(results.ports[output], std::back_inserter(values));
  return values;
}

// Of coarse values from exact ones.
struct Drift {
  double squares = 0;
  double fourth_powers = 0;
  double squared_norm = 0;
  double largest = 0;

  void add(std::span<const float> exact, std::span<const float> coarse) {
    for (size_t i = 0; i < exact.size(); ++i) {
      const double value = exact[i];
      const double error = coarse[i] - value;
      squares += error * error;
      fourth_powers += error * error * error * error;
      squared_norm += value * value;
      largest = std::max(largest, std::abs(error));
    }
  }
  // `least_norm` is added to that of the exact values, as the runtime does.
  [[nodiscard]] double relative(double least_norm = 0) const {
    return squares == 0 ? 0 : std::sqrt(squares) / (std::sqrt(squared_norm) + least_norm);
  }
  // About how many of the values make up the error.
  [[nodiscard]] double spread() const {
    return squares == 0 ? 1 : squares * squares / fourth_powers;
  }
};

Drift drift_of(const KnownAnswers& answers, size_t tensor) {
  Drift drift;
  for (size_t item = 0; item < answers.results.size(); ++item) {
    drift.add(answers.results[item].tensors[tensor].values,
              answers.coarse_results[item].tensors[tensor].values);
  }
  return drift;
}

// An error that rests on a few values, as a softmax's does, may be small by chance. So it counts
// for more, and for as much as that of the network's worst tensor.
float tolerance_for(const KnownAnswers& answers, const Drift& own, double least_norm,
                    Rounding rounding) {
  const float most = kTolerances.at(static_cast<size_t>(rounding));
  if (rounding == Rounding::kOperands) return most;  // the CPU's narrow operands are coarser still
  const double chance = kFewValues / own.spread();
  const double wanted = kMargin * std::max(own.relative(least_norm) * (1 + chance),
                                           answers.worst_drift * std::min(chance, 1.0));
  return wanted < most ? std::max(static_cast<float>(wanted), kTolerances[0]) : most;
}

// An arg-max's classes, with NaN wherever rounding may rightly let another class win. With
// `limited`, only the allowed characters compete.
std::vector<float> sure_classes(const KnownAnswers& answers, TensorId logits, size_t output,
                                bool limited) {
  const double lead = std::max(kMargin * drift_of(answers, logits).largest, kLeastLead);
  const std::vector<uint32_t>& allowed = answers.probes[0].allowed;
  const auto competes = [&](size_t i) {
    return !limited || (i != 0 && !allowed.empty() && (allowed[i / 32] >> i % 32 & 1) != 0);
  };
  std::vector<float> classes = output_values(answers.results, output);
  auto next = classes.begin();
  for (const Results& results : answers.results) {
    const Array& array = results.tensors[logits];
    for (int step = 0; step < array.pixels(); ++step, ++next) {
      const auto values = array.pixel(step);
      const auto best = static_cast<size_t>(*next);
      for (size_t i = 0; i < values.size(); ++i) {
        if (i != best && competes(i) && !(values[best] - values[i] >= lead))
          *next = std::numeric_limits<float>::quiet_NaN();
      }
    }
  }
  return classes;
}

}  // namespace

std::vector<std::vector<uint8_t>> input_bytes(const std::vector<Probe>& probes, int granule_ribs) {
  const bool sampled = probes[0].inputs.empty();
  std::vector<std::vector<uint8_t>> ports(sampled ? 2 : probes[0].inputs.size());
  for (const Probe& probe : probes) {
    for (size_t i = 0; i < probe.inputs.size(); ++i) append_bytes<float>(ports[i], probe.inputs[i]);
    if (!sampled) continue;
    std::array<uint32_t, sizeof(fb::Sample) / sizeof(uint32_t)> words{};
    std::memcpy(words.data(), &probe.sample, sizeof(fb::Sample));
    words[0] += ports[0].size();  // picture_offset
    const size_t start = ports[1].size();
    append_bytes<uint32_t>(ports[1], words);
    append_bytes<fb::Rib>(ports[1], probe.ribs);
    if (granule_ribs != 0) ports[1].resize(start + probe.granules * sample_bytes(granule_ribs));
    append_bytes<uint8_t>(ports[0], probe.picture);
  }
  return ports;
}

KnownAnswers known_answers(const Graph& graph, std::vector<Probe> probes) {
  KnownAnswers answers{std::move(probes), {}, {}, 0, ribs_in_granule(graph), responses_of(graph)};
  const size_t items = answers.probes.size();
  answers.results.resize(items);
  answers.coarse_results.resize(items);
  parallel_for(2 * items, [&](size_t job) {
    const size_t item = job / 2;
    if (job % 2 == 0) {
      answers.results[item] = interpret(graph, answers.probes[item]);
    } else {
      answers.coarse_results[item] = interpret_coarsely(graph, answers.probes[item]);
    }
  });
  for (size_t id = 0; id < graph.tensors.size(); ++id) {
    if (answers.responses[id] == Response::kChoice) continue;
    answers.worst_drift = std::max(answers.worst_drift, drift_of(answers, id).relative());
  }
  return answers;
}

TestInputs write_test_inputs(flatbuffers::FlatBufferBuilder& builder, const KnownAnswers& answers) {
  std::vector<flatbuffers::Offset<fb::Blob>> inputs;
  for (auto& bytes : input_bytes(answers.probes, answers.granule_ribs)) {
    if (!answers.probes[0].inputs.empty()) bytes.resize(period_of(bytes));
    inputs.push_back(fb::CreateBlobDirect(builder, &bytes));
  }
  return builder.CreateVector(inputs);
}

flatbuffers::Offset<fb::SelfTest> write_self_test(SharingBuilder& builder, const Program& program,
                                                  const KnownAnswers& answers, TestInputs inputs,
                                                  Rounding rounding) {
  std::vector<flatbuffers::Offset<fb::Check>> checks;
  // `unit` is the size of a value that matters, so that an answer of all zeros can pass.
  const auto check = [&](fb::Binding where, fb::Element element, float unit, TensorId source,
                         const auto& values_of) {
    std::vector<float> expected = values_of(answers.results);
    expected.resize(std::min(expected.size(), kMostExpected));
    // The probe may be outside the domain of a network that takes a root or a logarithm.
    if (!std::ranges::all_of(expected, [](float value) { return std::isfinite(value); })) return;
    const float least_norm = unit * std::sqrt(static_cast<float>(expected.size()));
    Drift drift;
    drift.add(expected, values_of(answers.coarse_results));
    float tolerance = tolerance_for(answers, drift, least_norm, rounding);
    const auto coarse_error = static_cast<float>(kMargin * drift.relative(least_norm));
    // Rounding may rightly change a choice. Exact arithmetic will not, if even coarse did not.
    if (answers.responses[source] == Response::kChoice &&
        (rounding != Rounding::kNone || coarse_error > tolerance)) {
      return;
    }
    // One value that lands a step apart sets off others, however small the first error was.
    if (answers.responses[source] == Response::kSteps) {
      tolerance = std::max({tolerance, coarse_error, static_cast<float>(answers.worst_drift)});
      if (tolerance > kMostTolerance) return;
    }
    checks.push_back(fb::CreateCheck(builder, &where, element, builder.shared(expected), tolerance,
                                     tolerance * least_norm));
  };

  if (program.features != kNoTensor) {
    check(binding_of(program, {fb::Space::Arena, program.features_buffer}),
          program.graph->tensors[program.features].half ? fb::Element::F16 : fb::Element::F32,
          1e-3F, program.features,
          [&](const auto& batch) { return padded_features(batch, program.features); });
  }
  size_t outputs = 0;
  for (size_t index = 0; index < program.ports.size(); ++index) {
    const Port& port = program.ports[index];
    if (!port.output) continue;
    const size_t output = outputs++;
    const fb::Binding where = binding_of(program, {fb::Space::Port, static_cast<int>(index)});
    if (port.element != fb::Element::U32) {
      check(where, port.element, port.element == fb::Element::U8 ? 25 : 1e-2F, port.node->inputs[0],
            [&](const auto& batch) { return output_values(batch, output); });
    } else if (rounding != Rounding::kOperands &&
               answers.responses[port.node->inputs[0]] <= Response::kSmall) {
      const std::vector<float> classes =
          sure_classes(answers, port.node->inputs[0], output, port.name == "substitutes");
      checks.push_back(
          fb::CreateCheck(builder, &where, port.element, builder.shared(classes), 0, 0));
    }
  }

  std::vector<uint32_t> granules;
  for (const Probe& probe : answers.probes) granules.push_back(probe.granules);
  // Made in turn: the order of a call's arguments, and so of the plan's bytes, is the compiler's.
  const auto item_granules = builder.CreateVector(granules);
  const auto allowed = builder.shared(answers.probes[0].allowed);
  return fb::CreateSelfTest(builder, item_granules, answers.probes[0].cross, inputs,
                            builder.CreateVector(checks), allowed);
}

}  // namespace ocrc::compiler
