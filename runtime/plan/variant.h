// A variant's weights and pipelines on the GPU. Every context shares them and none changes them.
#pragma once

#include <atomic>
#include <cstdint>

#include "runtime/gpu/buffer.h"
#include "runtime/gpu/pipeline.h"
#include "runtime/gpu/stream.h"
#include "runtime/plan/layout.h"

namespace ocrc::runtime {

class Variant;

struct Program {
  const fb::Program* spec = nullptr;
  const Variant* variant = nullptr;
  uint32_t id = 0;                 // among all programs of the plan
  uint32_t max_cells = 0;          // in one run, on this device
  uint64_t bytes_per_cell = 0;     // the arena's, or the ports' where they are larger
  std::atomic<bool> ready{false};  // compiled and tested

  [[nodiscard]] const char* name() const { return spec->name()->c_str(); }
  // Fails if one run cannot take this many cells.
  [[nodiscard]] Status admit(uint64_t cells) const;
};

// Of the first `variants` variants together: the limit of their Program::id.
uint32_t program_count(const fb::Plan& plan, uint32_t variants = UINT32_MAX);

class Variant {
 public:
  // Touches no GPU.
  Status describe(const fb::Plan& plan, uint32_t index, const ocrc_device_info& device);
  // Nor does this, which adds the bytes that the weights will take to `total`.
  Status lay_out_weights(uint64_t max_range, uint64_t& total);

  Status upload_weights(Stream& stream);
  // Compiles those of the programs' pipelines that are not compiled yet, on all cores.
  Status create_pipelines(const Device& device, VkPipelineCache cache,
                          Span<Program* const> programs);
  void unload();

  [[nodiscard]] const fb::Plan& plan() const { return *plan_; }
  [[nodiscard]] const fb::Variant& spec() const { return *spec_; }
  [[nodiscard]] uint32_t index() const { return index_; }
  [[nodiscard]] const char* name() const { return spec_->target()->c_str(); }
  [[nodiscard]] Span<Program> programs() const { return programs_; }
  // Null when there is none.
  [[nodiscard]] Program* program(const char* name) const;
  [[nodiscard]] const Pipeline& pipeline(uint32_t index) const { return pipelines_[index]; }
  [[nodiscard]] VkDescriptorBufferInfo weights(uint32_t index) const;

 private:
  const fb::Plan* plan_ = nullptr;
  const fb::Variant* spec_ = nullptr;
  uint32_t index_ = 0;
  Array<Program> programs_;
  Array<Pipeline> pipelines_;
  UploadBuffer weights_;
  Vector<uint64_t> weight_offsets_;  // for each of the plan's blobs
};

}  // namespace ocrc::runtime
