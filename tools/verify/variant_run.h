// One variant on a device, whether or not the runtime would choose it or trust it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compiler/plan/expectation.h"
#include "runtime/internals.h"

namespace ocrc::tools {

class VariantRun {
 public:
  // The variant must fit the device.
  VariantRun(runtime::Unique<runtime::Backend> backend, const fb::Plan& plan, uint32_t variant);

  // Makes a program ready. What follows is about that program.
  void load(const fb::Program& program);
  // Why it fails its own known-answer test; empty if it passes.
  std::string self_test_fault();

  // Whether the ports have room for exactly these inputs and outputs.
  bool fits(const compiler::Expectation& expected) const;
  // Runs it whole, and returns each output port's values. `overflowed` is about FP16.
  std::vector<std::vector<float>> run(const compiler::Expectation& expected, bool& overflowed);
  // After run(): repeats a step on the same batch. Steps must be taken in order, from the first.
  void run_step(uint32_t turn);
  std::vector<float> read(const fb::StoredTensor& tensor);

 private:
  runtime::Variant variant_;
  runtime::Unique<runtime::Backend> backend_;
  runtime::Unique<runtime::Context> context_;
  runtime::Program* program_ = nullptr;
};

}  // namespace ocrc::tools
