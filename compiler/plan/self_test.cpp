#include "compiler/plan/self_test.h"

#include <algorithm>
#include <cmath>

#include "compiler/plan/plan_writer.h"

namespace ocrc::compiler {
namespace {

// Enough to see a broken kernel, and small beside the weights.
constexpr size_t kMostExpected = 8192;
// Wide of rounding, since a false alarm refuses a good driver; a real fault is off by far more.
constexpr std::array kTolerances = {0.01F, 0.03F, 0.1F, 0.25F};  // by Rounding

template <typename T>
void append_bytes(std::vector<uint8_t>& bytes, std::span<const T> values) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  bytes.insert(bytes.end(), first, first + values.size_bytes());
}

std::vector<float> padded_features(const KnownAnswers& answers, TensorId id) {
  std::vector<float> values;
  for (const Results& results : answers.results) {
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
  KnownAnswers answers{std::move(probes), {}, ribs_in_granule(graph)};
  for (const Probe& probe : answers.probes) answers.results.push_back(interpret(graph, probe));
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
  const float tolerance = kTolerances.at(static_cast<size_t>(rounding));
  std::vector<flatbuffers::Offset<fb::Check>> checks;
  // `unit` is the size of a value that matters, so that an answer of all zeros can pass.
  const auto check = [&](fb::Binding where, fb::Element element, std::vector<float> expected,
                         float unit) {
    expected.resize(std::min(expected.size(), kMostExpected));
    // The probe may be outside the domain of a network that takes a root or a logarithm.
    if (!std::ranges::all_of(expected, [](float value) { return std::isfinite(value); })) return;
    const float floor = tolerance * unit * std::sqrt(static_cast<float>(expected.size()));
    checks.push_back(
        fb::CreateCheck(builder, &where, element, builder.shared(expected), tolerance, floor));
  };

  if (program.features != kNoTensor) {
    check(binding_of(program, {fb::Space::Arena, program.features_buffer}),
          program.graph->tensors[program.features].half ? fb::Element::F16 : fb::Element::F32,
          padded_features(answers, program.features), 1e-3F);
  }
  size_t output = 0;
  for (size_t index = 0; index < program.ports.size(); ++index) {
    const Port& port = program.ports[index];
    if (!port.output) continue;
    std::vector<float> expected;
    for (const Results& results : answers.results) {
      std::ranges::copy(results.ports[output], std::back_inserter(expected));
    }
    ++output;
    // Rounding may rightly swap two classes that are nearly tied; their scores are checked.
    if (port.element == fb::Element::U32) continue;
    check(binding_of(program, {fb::Space::Port, static_cast<int>(index)}), port.element, expected,
          port.element == fb::Element::U8 ? 25 : 1e-2F);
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
