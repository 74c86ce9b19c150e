// The C interface, made convenient for tests.
#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "ocrc.h"
#include "tests/runtime/toy_plans.h"

namespace ocrc::test {

using Catch::Matchers::ContainsSubstring;
using Texts = std::vector<std::string>;

inline bool succeeded(ocrc_status status) {
  if (status != OCRC_OK) UNSCOPED_INFO(ocrc_error_message());
  return status == OCRC_OK;
}

inline void check_failure(ocrc_status status, ocrc_status expected, const std::string& words) {
  CHECK(status == expected);
  CHECK_THAT(ocrc_error_message(), ContainsSubstring(words));
}

// What a call returned. Making one asserts nothing, so any thread may.
struct Outcome {
  Outcome(ocrc_status returned, ocrc_result* made)
      : status(returned), result(made, ocrc_result_destroy) {}

  [[nodiscard]] Texts texts() const;
  [[nodiscard]] std::vector<float> values() const;
  [[nodiscard]] const ocrc_line& line(uint32_t index) const;
  [[nodiscard]] const ocrc_statistics& statistics() const;

  ocrc_status status;
  std::shared_ptr<ocrc_result> result;
};

class TestEngine {
 public:
  // Poisons memory and keeps the log, on top of `options`. Check status() if it may fail.
  explicit TestEngine(PlanFile plan, ocrc_engine_options options = {});
  ~TestEngine() { ocrc_engine_destroy(engine_); }
  TestEngine(const TestEngine&) = delete;
  TestEngine& operator=(const TestEngine&) = delete;

  [[nodiscard]] ocrc_status status() const { return status_; }
  [[nodiscard]] ocrc_engine* get() const { return engine_; }
  [[nodiscard]] const std::string& log() const { return log_; }
  [[nodiscard]] ocrc_engine_info info() const;
  [[nodiscard]] ocrc_variant_info variant(uint32_t index) const;

  [[nodiscard]] Outcome read(const ocrc_image& page, ocrc_read_options options = {}) const;
  // Null if it is refused.
  [[nodiscard]] ocrc_job* submit(const ocrc_image& page, ocrc_read_options options = {}) const;
  [[nodiscard]] Outcome recognize(const std::vector<ocrc_image>& crops,
                                  ocrc_read_options options = {}) const;
  // On a tensor whose values are 0, 1, 2...
  [[nodiscard]] Outcome run(const std::vector<uint32_t>& shape) const;
  [[nodiscard]] Outcome profile(const char* program) const;

 private:
  PlanFile plan_;
  std::string log_;
  ocrc_engine* engine_ = nullptr;
  ocrc_status status_;
};

Outcome collect(ocrc_job* job);

// What the toy network gives for TestEngine::run on this many values.
std::vector<float> expected_values(size_t count);

class TemporaryFolder {
 public:
  TemporaryFolder();
  ~TemporaryFolder() { std::filesystem::remove_all(path_); }
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] std::string operator/(const std::string& name) const {
    return (path_ / name).string();
  }

 private:
  std::filesystem::path path_;
};

}  // namespace ocrc::test
