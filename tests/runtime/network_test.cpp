#include "tests/runtime/harness.h"

namespace ocrc::test {
namespace {

TEST_CASE("a network runs at rising and falling sizes, however memory and submits are arranged") {
  const uint32_t flags = GENERATE(0U, OCRC_FORCE_STAGING, OCRC_FORCE_SPLITTING);
  const ocrc_wait_mode wait = flags == 0 ? OCRC_WAIT_SPIN : OCRC_WAIT_SLEEP;
  const TestEngine engine(network_plan(), {.wait = wait, .flags = flags});
  for (const uint32_t side : {4U, 12U, 100U, 8U}) {
    const Outcome outcome = engine.run({3, 1, side, side + 2});
    CHECK(outcome.statistics().submits == (flags == OCRC_FORCE_SPLITTING ? 2 : 1));
    CHECK(outcome.values() == expected_values(size_t{3} * side * (side + 2)));
  }
}

TEST_CASE("a grid longer than Vulkan allows is folded") {
  const TestEngine engine(network_plan());
  CHECK((engine.run({1, 1, 260, 256}).values() == expected_values(size_t{260} * 256)));
}

TEST_CASE("a batch that one run cannot hold goes in passes") {
  const bool batched = GENERATE(true, false);
  const TestEngine engine(network_plan({{.batched = batched, .max_cells = 9}}));
  const Outcome outcome = engine.run({5, 1, 8, 4});
  CHECK(outcome.statistics().submits == (batched ? 3 : 5));
  CHECK(outcome.values() == expected_values(160));
  check_failure(engine.run({1, 1, 40, 2}).status, OCRC_TOO_LARGE, "smaller input");
}

TEST_CASE("a wrong shape is refused, never padded") {
  const TestEngine engine(network_plan());
  check_failure(engine.run({1, 1, 5, 2}).status, OCRC_INVALID_ARGUMENT, "--shape");
  check_failure(engine.run({1, 2, 4, 2}).status, OCRC_INVALID_ARGUMENT,
                "[any, 1, a multiple of 4, a multiple of 2]");
  check_failure(engine.run({4, 2}).status, OCRC_INVALID_ARGUMENT, "rank");
  check_failure(engine.run({0, 1, 4, 2}).status, OCRC_INVALID_ARGUMENT, "[0, 1, 4, 2]");

  const float value = 0;
  const ocrc_tensor short_input = {sizeof(ocrc_tensor), 4, {1, 1, 4, 2}, &value, 1};
  ocrc_result* result = nullptr;
  check_failure(ocrc_run(engine.get(), &short_input, 1, &result), OCRC_INVALID_ARGUMENT, "needs 8");
  check_failure(ocrc_run(engine.get(), nullptr, 0, &result), OCRC_INVALID_ARGUMENT, "takes 1");
  check_failure(engine.read({}).status, OCRC_INVALID_ARGUMENT, "plain network");
}

TEST_CASE("ports and output shapes can be asked for") {
  const TestEngine engine(network_plan());
  CHECK(engine.info().input_count == 1);
  ocrc_port_info port{.struct_size = sizeof(port)};
  REQUIRE(succeeded(ocrc_output_info(engine.get(), 0, &port)));
  CHECK(port.name == std::string("y"));
  CHECK(std::vector(port.kind, port.kind + port.rank) ==
        std::vector{OCRC_DIMENSION_BATCH, OCRC_DIMENSION_FIXED, OCRC_DIMENSION_OPEN,
                    OCRC_DIMENSION_OPEN});
  check_failure(ocrc_input_info(engine.get(), 1, &port), OCRC_INVALID_ARGUMENT, "no input 1");

  const ocrc_tensor input = {sizeof(input), 4, {7, 1, 8, 6}};
  ocrc_tensor output{.struct_size = sizeof(output)};
  REQUIRE(succeeded(ocrc_output_shape(engine.get(), &input, 1, 0, &output)));
  CHECK(std::vector(output.shape, output.shape + output.rank) == std::vector<uint32_t>{7, 1, 8, 6});
  CHECK(output.count == 336);
}

TEST_CASE("an overflow is redone in FP32, or reported") {
  const NetworkVariant half = {.overflow_limit = 50};
  const TestEngine engine(network_plan({half, {.full_precision = true}}));
  const Outcome large = engine.run({1, 1, 8, 8});
  CHECK(large.statistics().retried_in_fp32 == 1);
  CHECK(large.values() == expected_values(64));
  CHECK(engine.run({1, 1, 4, 2}).statistics().retried_in_fp32 == 0);

  const TestEngine alone(network_plan({half}));
  check_failure(alone.run({1, 1, 8, 8}).status, OCRC_OVERFLOW, "--precision fp32");
}

TEST_CASE("the last batch can be profiled") {
  const TestEngine engine(network_plan());
  check_failure(engine.profile("network").status, OCRC_INVALID_ARGUMENT, "has not run yet");
  check_failure(engine.profile("det").status, OCRC_INVALID_ARGUMENT, "no program");
  REQUIRE(succeeded(engine.run({2, 1, 40, 20}).status));
  const Outcome outcome = engine.profile("network");
  REQUIRE(succeeded(outcome.status));
  const ocrc_program_profile& program = *ocrc_result_profile(outcome.result.get());
  CHECK(program.cells == 200);
  CHECK(program.gpu_us > 0);
  REQUIRE(program.step_count == 2);
  const ocrc_step_profile& step = *ocrc_result_step(outcome.result.get(), 1);
  CHECK(Texts{step.label, step.tuning_key, step.tile} == Texts{"second", "scale-8", "1x1"});
  CHECK(step.flops == 3200);
  CHECK(step.gpu_us > 0);
}

}  // namespace
}  // namespace ocrc::test
