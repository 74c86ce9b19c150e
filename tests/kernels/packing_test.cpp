// Kernels come out of a plan as they went in. SPIRV-Tools numbers their ids to compare with.
#include <catch2/catch_test_macros.hpp>
#include <spirv-tools/optimizer.hpp>

#include "compiler/formats/formats.h"
#include "compiler/pipeline.h"
#include "runtime/plan/spirv.h"
#include "tests/compiler/test_graph.h"

namespace ocrc::test {
namespace {

Graph two_blocks() {
  TestGraph graph;
  TensorId x = graph.input(ragged(8), across(8), 16);
  for (const int channels : {32, 48}) {
    x = graph.conv(graph.apply(Function::kGelu, graph.conv(graph.depthwise(x, same({3, 3})), 64)),
                   channels);
    x = graph.combine(Function::kMul, x, graph.gate(x, 8));
  }
  return graph.with_outputs({x});
}

std::vector<uint32_t> with_compact_ids(const std::vector<uint32_t>& words) {
  spvtools::Optimizer optimiser(SPV_ENV_VULKAN_1_2);
  optimiser.RegisterPass(spvtools::CreateCompactIdsPass());
  std::vector<uint32_t> compact;
  REQUIRE(optimiser.Run(words.data(), words.size(), &compact));
  return compact;
}

std::vector<uint32_t> unpacked(const fb::Plan& plan, const fb::Pipeline& pipeline) {
  runtime::Vector<uint32_t> words;
  if (runtime::unpack_spirv(plan, pipeline, words) != OCRC_OK) return {};
  return {words.begin(), words.end()};
}

TEST_CASE("a packed kernel is its module, whatever else the plan holds") {
  CompileOptions options{.fallback = false};
  for (const char* name : {"mali-g720", "nvidia", "adreno-7xx", "vulkan1.0"}) {
    options.targets.push_back(find_target(name));
  }
  const Compilation compilation({two_blocks()}, std::nullopt, options);
  const std::vector<uint8_t> file = compilation.plan();
  const fb::Plan& plan = *fb::GetPlan(file.data());
  for (uint32_t v = 0; v < options.targets.size(); ++v) {
    const Target& target = compilation.targets().at(v);
    const fb::Variant& variant = *plan.variants()->Get(v);
    const std::vector<Kernel> kernels = compilation.programs(target).at(0).kernels;
    REQUIRE(kernels.size() > 2);
    for (uint32_t i = 0; i < kernels.size(); ++i) {
      CAPTURE(target.name, kernels[i].label);
      const uint32_t pipeline = variant.programs()->Get(0)->steps()->Get(i)->pipeline();
      const bool is_same = unpacked(plan, *variant.pipelines()->Get(pipeline)) ==
                           with_compact_ids(compile_glsl(kernels[i].source, target).words);
      CHECK(is_same);
    }
  }
}

// With sanitisers, this shows that nothing is read or written out of bounds.
TEST_CASE("a damaged kernel is refused, or unpacks to its stated size") {
  const CompileOptions options{.targets = {find_target("portable")}, .fallback = false};
  std::vector<uint8_t> file = Compilation({two_blocks()}, std::nullopt, options).plan();
  const fb::Plan& plan = *fb::GetPlan(file.data());
  const auto& pipelines = *plan.variants()->Get(0)->pipelines();
  const fb::Pipeline& last = *pipelines[pipelines.size() - 1];
  for (const auto* bytes : {last.packed()->passages(), plan.code()}) {
    int refused = 0;
    int wrong_sizes = 0;
    for (size_t i = 0; i < bytes->size(); i += 1 + bytes->size() / 500) {
      uint8_t& byte = file[bytes->data() - file.data() + i];
      for (const int flip : {0x01, 0x40, 0x80}) {
        byte ^= flip;
        const size_t size = unpacked(plan, last).size();
        refused += size == 0 ? 1 : 0;
        wrong_sizes += size != 0 && size != last.packed()->words() ? 1 : 0;
        byte ^= flip;
      }
    }
    CHECK(refused > 0);
    CHECK(wrong_sizes == 0);
  }
}

}  // namespace
}  // namespace ocrc::test
