#include "tests/runtime/harness.h"

#include <algorithm>
#include <functional>
#include <numeric>
#include <random>
#include <utility>

namespace ocrc::test {

Texts Outcome::texts() const {
  if (status != OCRC_OK) return {std::string("failed: ") + ocrc_error_message()};
  Texts texts;
  for (uint32_t i = 0; i < ocrc_result_line_count(result.get()); ++i) {
    const ocrc_line* line = ocrc_result_line(result.get(), i);
    texts.emplace_back(line->text, line->text_size);
  }
  return texts;
}

std::vector<float> Outcome::values() const {
  const ocrc_tensor* output = ocrc_result_output(result.get(), 0);
  if (output == nullptr) return {};
  return {output->data, output->data + output->count};
}

const ocrc_line& Outcome::line(uint32_t index) const {
  REQUIRE(index < ocrc_result_line_count(result.get()));
  return *ocrc_result_line(result.get(), index);
}

const ocrc_statistics& Outcome::statistics() const {
  REQUIRE(succeeded(status));
  return *ocrc_result_statistics(result.get());
}

TestEngine::TestEngine(PlanFile plan, ocrc_engine_options options) : plan_(std::move(plan)) {
  options.struct_size = sizeof(options);
  options.flags |= OCRC_POISON_MEMORY;
  options.log_user = &log_;
  options.log = [](void* log, ocrc_log_level /*level*/, const char* message) {
    static_cast<std::string*>(log)->append(message).append("\n");
  };
  status_ = ocrc_engine_from_memory(plan_.data(), plan_.size(), &options, &engine_);
}

ocrc_engine_info TestEngine::info() const {
  REQUIRE(succeeded(status_));
  ocrc_engine_info info{.struct_size = sizeof(info)};
  REQUIRE(succeeded(ocrc_engine_get_info(engine_, &info)));
  return info;
}

ocrc_variant_info TestEngine::variant(uint32_t index) const {
  ocrc_variant_info info{.struct_size = sizeof(info)};
  REQUIRE(succeeded(ocrc_engine_get_variant(engine_, index, &info)));
  return info;
}

Outcome TestEngine::read(const ocrc_image& page, ocrc_read_options options) const {
  options.struct_size = sizeof(options);
  ocrc_result* result = nullptr;
  const ocrc_status status = ocrc_read(engine_, &page, &options, &result);
  return {status, result};
}

ocrc_job* TestEngine::submit(const ocrc_image& page, ocrc_read_options options) const {
  options.struct_size = sizeof(options);
  ocrc_job* job = nullptr;
  ocrc_submit(engine_, &page, &options, &job);
  return job;
}

Outcome collect(ocrc_job* job) {
  ocrc_result* result = nullptr;
  const ocrc_status status = ocrc_collect(job, &result);
  return {status, result};
}

Outcome TestEngine::recognize(const std::vector<ocrc_image>& crops,
                              ocrc_read_options options) const {
  options.struct_size = sizeof(options);
  ocrc_result* result = nullptr;
  const ocrc_status status =
      ocrc_recognize(engine_, crops.data(), static_cast<uint32_t>(crops.size()), &options, &result);
  return {status, result};
}

Outcome TestEngine::run(const std::vector<uint32_t>& shape) const {
  std::vector<float> values(std::reduce(shape.begin(), shape.end(), size_t{1}, std::multiplies()));
  std::iota(values.begin(), values.end(), 0.0F);
  ocrc_tensor input = {
      sizeof(input), static_cast<uint32_t>(shape.size()), {}, values.data(), values.size()};
  std::ranges::copy(shape, input.shape);
  ocrc_result* result = nullptr;
  const ocrc_status status = ocrc_run(engine_, &input, 1, &result);
  return {status, result};
}

Outcome TestEngine::profile(const char* program) const {
  ocrc_result* result = nullptr;
  const ocrc_status status = ocrc_profile(engine_, program, 3, &result);
  return {status, result};
}

std::vector<float> expected_values(size_t count) {
  std::vector<float> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<float>(4 * i + 3);
  return values;
}

TemporaryFolder::TemporaryFolder()
    : path_(std::filesystem::temp_directory_path() /
            ("ocrc-test-" + std::to_string(std::random_device()()))) {
  std::filesystem::create_directories(path_);
}

}  // namespace ocrc::test
