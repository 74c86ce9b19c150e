// What is worth remembering about one plan on one driver: compiled pipelines, and test verdicts.
//
// The file is: key, verdicts (a byte each), the driver's data, checksum. Drivers crash on stale or
// truncated data, so a file that is wrong in any way is ignored, and later replaced.
#pragma once

#include <cstdint>

#include "runtime/backends/vulkan/device.h"
#include "runtime/plan/variant.h"

namespace ocrc::runtime {

// Not thread-safe, except for pipelines().
class DriverCache {
 public:
  // With a null `folder`, nothing is read or written.
  Status open(const Device& device, const char* folder, uint64_t plan_checksum,
              size_t verdict_count);

  [[nodiscard]] VkPipelineCache pipelines() const { return pipelines_.get(); }
  [[nodiscard]] Verdict verdict(size_t index) const { return verdicts_[index]; }
  void set_verdict(size_t index, Verdict verdict);

  // Writes the file if a verdict is new. A pipeline is new only when its program's verdict is.
  Status save();

 private:
  // Takes the verdicts and returns the driver's data, if the file is sound.
  Span<const uint8_t> parse(Span<const uint8_t> file);

  const Device* device_ = nullptr;
  uint64_t key_ = 0;
  Vector<char> path_;
  Vector<Verdict> verdicts_;
  Owned<VkPipelineCache> pipelines_;
  bool changed_ = false;
};

}  // namespace ocrc::runtime
