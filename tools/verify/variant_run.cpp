#include "tools/verify/variant_run.h"

#include <cstring>

#include "runtime/internals.h"
#include "sdk/engine/handles.h"

namespace ocrc::tools {
namespace {

runtime::Batch batch_of(const compiler::Expectation& expected) {
  return {{expected.item_granules.data(), expected.item_granules.size()},
          expected.cross,
          {expected.allowed.data(), expected.allowed.size()}};
}

}  // namespace

VariantRun::VariantRun(runtime::Unique<runtime::Backend> backend, const fb::Plan& plan,
                       uint32_t variant)
    : backend_(std::move(backend)) {
  check(variant_.describe(plan, variant, backend_->info()));
  check(backend_->open(plan));
  check(backend_->make_context({.for_tests = true}, context_));
}

void VariantRun::load(const fb::Program& program) {
  program_ = variant_.program(program.name()->c_str());
  check(backend_->load(variant_, {&program_, 1}));
}

std::string VariantRun::self_test_fault() {
  const ocrc_status status = runtime::run_self_test(*context_, *program_);
  if (status == OCRC_UNSUPPORTED) return ocrc_error_message();
  check(status);
  return "";
}

bool VariantRun::fits(const compiler::Expectation& expected) const {
  const runtime::BatchSize batch = batch_of(expected).size();
  size_t inputs = 0;
  size_t outputs = 0;
  for (const fb::Port* port : *program_->spec->ports()) {
    const uint64_t bytes = runtime::evaluate(*port->bytes(), batch);
    if (port->output()) {
      if (outputs == expected.outputs.size()) return false;
      const uint64_t values = expected.outputs[outputs++].size();
      if (values * runtime::element_bytes(port->element()) != bytes) return false;
    } else {
      if (inputs == expected.inputs.size()) return false;
      if (expected.inputs[inputs++].size() != bytes && !runtime::is_picture(*port)) return false;
    }
  }
  return inputs == expected.inputs.size() && outputs == expected.outputs.size() &&
         (expected.allowed.empty() ||
          expected.allowed.size() == runtime::allowed_words(variant_.plan(), *program_->spec));
}

std::vector<std::vector<float>> VariantRun::run(const compiler::Expectation& expected,
                                                bool& overflowed) {
  check(context_->prepare(*program_, batch_of(expected)));
  runtime::Ports& memory = context_->ports(*program_);
  const auto& ports = *program_->spec->ports();
  auto input = expected.inputs.begin();
  for (uint32_t i = 0; i < ports.size(); ++i) {
    if (ports[i]->output()) continue;
    uint8_t* to = nullptr;
    if (runtime::is_picture(*ports[i])) {
      check(context_->write_picture(input->size(), to));
    } else {
      to = memory.input(i);
    }
    std::memcpy(to, input->data(), input->size());
    ++input;
  }
  const ocrc_status status = context_->run(*program_);
  overflowed = status == OCRC_OVERFLOW;
  if (!overflowed) check(status);

  std::vector<std::vector<float>> outputs;
  for (uint32_t i = 0; i < ports.size(); ++i) {
    if (!ports[i]->output()) continue;
    std::vector<float> values(expected.outputs[outputs.size()].size());
    for (size_t at = 0; at < values.size(); ++at) {
      values[at] =
          static_cast<float>(runtime::element_at(memory.output(i), ports[i]->element(), at));
    }
    outputs.push_back(std::move(values));
  }
  return outputs;
}

void VariantRun::run_step(uint32_t turn) { check(context_->repeat_step(*program_, turn)); }

std::vector<float> VariantRun::read(const fb::StoredTensor& tensor) {
  const uint64_t pixels = runtime::evaluate(*tensor.pixels(), context_->ports(*program_).batch());
  const uint64_t elements = pixels * tensor.pixel_stride();
  std::vector<float> values;
  if (elements == 0) return values;
  std::vector<uint8_t> copy(elements * runtime::element_bytes(tensor.element()));
  check(context_->read_arena(*program_, *tensor.where(), {copy.data(), copy.size()}));
  for (uint64_t first = tensor.first_channel(); first < elements; first += tensor.pixel_stride()) {
    for (uint64_t at = first; at < first + tensor.channels(); ++at) {
      values.push_back(static_cast<float>(runtime::element_at(copy.data(), tensor.element(), at)));
    }
  }
  return values;
}

}  // namespace ocrc::tools
