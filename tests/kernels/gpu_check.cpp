#include "tests/kernels/gpu_check.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <cstdlib>
#include <optional>
#include <regex>
#include <sstream>

#include "tests/layer/simulated_device.h"

namespace ocrc::test {
namespace {

enum class Pattern : uint8_t { kRandom, kZero, kOne, kGradient };

Probe make_item(const Graph& graph, int granules, int cross, Pattern pattern,
                std::minstd_rand& random) {
  Probe probe{granules, cross};
  for (const Node& node : graph.nodes) {
    const auto* input = node.as<Input>();
    if (input == nullptr) continue;
    std::vector<float>& values =
        probe.inputs.emplace_back(product(input->shape).at(granules, cross));
    for (size_t i = 0; i < values.size(); ++i) {
      const std::array choices{std::uniform_real_distribution<float>(-2, 2)(random), 0.0F, 1.0F,
                               4 * static_cast<float>(i) / static_cast<float>(values.size()) - 2};
      values[i] = choices.at(static_cast<size_t>(pattern));
    }
  }
  return probe;
}

void check_batch(const Engine& engine, const Graph& graph, const std::vector<Probe>& items,
                 double limit) {
  std::vector<std::vector<float>> actual;
  const ocrc_status status = engine.run(graph, items, actual);
  INFO(ocrc_error_message());
  REQUIRE(status == OCRC_OK);
  std::vector<std::vector<float>> expected(actual.size());
  for (const Probe& item : items) {
    const Results results = interpret(graph, item);
    for (size_t port = 0; port < expected.size(); ++port) {
      std::ranges::copy(results.ports[port], std::back_inserter(expected[port]));
    }
  }
  for (size_t port = 0; port < expected.size(); ++port) {
    CAPTURE(port);
    CHECK(relative_error(actual[port], expected[port]) <= limit);
  }

  std::vector<std::vector<float>> alone;
  REQUIRE(engine.run(graph, {items.back()}, alone) == OCRC_OK);
  for (size_t port = 0; port < alone.size(); ++port) {
    CAPTURE(port);
    const bool same_bits_alone =
        std::equal(alone[port].rbegin(), alone[port].rend(), actual[port].rbegin());
    CHECK(same_bits_alone);
  }
}

std::vector<Kernel> kernels_of(const Graph& graph, const Target& target) {
  return Compilation({graph}, std::nullopt, {.targets = {target}}).programs(target)[0].kernels;
}

}  // namespace

std::vector<Target> test_targets() {
  const char* given = std::getenv("OCRC_TEST_TARGETS");
  const char* usual =
      runs_on_lavapipe() ? "portable,mali-g720," OCRC_MATRIX_TARGET : "portable,mali-g720";
  std::istringstream names(given != nullptr ? given : usual);
  std::vector<Target> targets;
  for (std::string name; std::getline(names, name, ',');) targets.push_back(find_target(name));
  return targets;
}

Engine::Engine(std::vector<uint8_t> plan, uint32_t cpu_threads) : plan_(std::move(plan)) {
  // Starting Vulkan takes longer than most tests.
  static ocrc_devices* const devices = [] {
    std::optional<SimulatedDevice> simulated;
    SimulatedDevice::Settings settings;
    for (const std::string name : {"MATRIX_SHAPES", "HALF"}) {
      if (const char* value = std::getenv(("OCRC_TEST_" + name).c_str())) settings[name] = value;
    }
    if (!settings.empty()) simulated.emplace(settings);
    ocrc_devices* list = nullptr;
    ocrc_devices_list(&list);
    return list;
  }();
  const ocrc_engine_options options{.struct_size = sizeof(options),
                                    .devices = devices,
                                    .flags = OCRC_POISON_MEMORY,
                                    .cpu_threads = cpu_threads};
  ocrc_engine* engine = nullptr;
  status_ = ocrc_engine_from_memory(plan_.data(), plan_.size(), &options, &engine);
  engine_.reset(engine);
}

std::vector<std::string> Engine::steps() const {
  const fb::Variant& variant = *fb::GetPlan(plan_.data())->variants()->Get(0);
  std::vector<std::string> labels;
  for (const fb::Program* program : *variant.programs()) {
    for (const fb::Step* step : *program->steps()) {
      labels.push_back(formatted("{}: {} ({})",
                                 step->cpu() != nullptr
                                     ? "cpu"
                                     : variant.pipelines()->Get(step->pipeline())->name()->str(),
                                 step->label()->str(), step->tile()->str()));
    }
  }
  return labels;
}

ocrc_status Engine::run(const Graph& graph, const std::vector<Probe>& items,
                        std::vector<std::vector<float>>& outputs) const {
  std::vector<std::vector<float>> data(items[0].inputs.size());
  std::vector<ocrc_tensor> inputs;
  for (const Node& node : graph.nodes) {
    const auto* input = node.as<Input>();
    if (input == nullptr) continue;
    std::vector<float>& values = data[inputs.size()];
    for (const Probe& item : items) {
      std::ranges::copy(item.inputs[inputs.size()], std::back_inserter(values));
    }
    ocrc_tensor tensor{
        .struct_size = sizeof(tensor), .data = values.data(), .count = values.size()};
    for (const Dim dim : input->shape) {
      tensor.shape[tensor.rank++] = dim.at(items[0].granules, items[0].cross);
    }
    tensor.shape[0] = items.size();
    inputs.push_back(tensor);
  }
  ocrc_result* raw = nullptr;
  const ocrc_status status = ocrc_run(get(), inputs.data(), inputs.size(), &raw);
  const Result result(raw, ocrc_result_destroy);
  while (const ocrc_tensor* output =
             raw != nullptr ? ocrc_result_output(raw, outputs.size()) : nullptr) {
    outputs.emplace_back(output->data, output->data + output->count);
  }
  return status;
}

std::vector<uint8_t> compile_for(const Graph& graph, const Target& target, bool fallback) {
  return Compilation({graph}, std::nullopt, {.targets = {target}, .fallback = fallback}).plan();
}

void check_on(const Graph& graph, const Target& target) {
  const Engine engine(compile_for(graph, target));
  CAPTURE(target.name, engine.steps());
  INFO(ocrc_error_message());
  REQUIRE(engine.status() == OCRC_OK);
  std::minstd_rand random;
  for (const auto& [size, middle] : {std::pair{1, Pattern::kRandom},
                                     {3, Pattern::kZero},
                                     {7, Pattern::kOne},
                                     {15, Pattern::kGradient}}) {
    CAPTURE(size);
    std::vector<Probe> items;
    for (const Pattern pattern : {Pattern::kRandom, middle, Pattern::kRandom}) {
      items.push_back(make_item(graph, graph.batched ? size : size / 3 + 1, size, pattern, random));
    }
    check_batch(engine, graph, items, tolerance(target));
  }
}

void check_everywhere(const Graph& graph) {
  for (const Target& target : test_targets()) check_on(graph, target);
}

void check_chains(const Graph& graph, int count) {
  check_everywhere(graph);
  for (const Target& target : test_targets()) {
    if (!target.matrix) continue;
    CHECK(std::ranges::count(kernels_of(graph, target), "chain", &Kernel::family) == count);
  }
}

void check_tiles(const Graph& graph, size_t count, const std::string& pattern) {
  const std::regex wanted(pattern);
  for (Target target : test_targets()) {
    std::vector<Kernel> kernels = kernels_of(graph, target);
    for (Kernel& kernel : kernels) {
      std::erase_if(kernel.other_tiles,
                    [&](const std::string& name) { return !std::regex_search(name, wanted); });
    }
    std::erase_if(kernels, [](const Kernel& kernel) { return kernel.other_tiles.empty(); });
    if (target.matrix) REQUIRE_FALSE(kernels.empty());
    if (kernels.empty()) continue;
    for (size_t turn = 1; turn <= count; ++turn) {
      for (const Kernel& kernel : kernels) {
        target.tiles[kernel.tuning_key] =
            kernel.other_tiles[turn * kernel.other_tiles.size() / (count + 1)];
      }
      check_on(graph, target);
    }
  }
}

}  // namespace ocrc::test
