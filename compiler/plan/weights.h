// Writes each layer's weights once, and for each kernel how to arrange them at load.
#pragma once

#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "compiler/plan/sharing_builder.h"
#include "compiler/schedule/kernel.h"

namespace ocrc::compiler {

class WeightWriter {
 public:
  // With `narrow`, weights whose range suits FP16 are stored as that even for FP32 kernels.
  WeightWriter(SharingBuilder& builder, bool narrow) : builder_(&builder), narrow_(narrow) {}

  // Each returns an index among the plan's. The weights must outlive this object.
  uint32_t add_matrix(const std::vector<float>& weights, bool half);
  uint32_t add_blob(const Kernel& kernel);

  [[nodiscard]] bool rounds(const std::vector<float>& weights) const;

  std::vector<flatbuffers::Offset<fb::Blob>> blobs;
  std::vector<flatbuffers::Offset<fb::Matrix>> matrices;
  std::vector<uint32_t> patterns;

 private:
  std::vector<fb::Run> runs_of(const std::vector<uint32_t>& order);
  void require_room(size_t bytes) const;

  SharingBuilder* builder_;
  bool narrow_;
  std::map<std::pair<std::string_view, bool>, uint32_t> matrix_index_;
  std::map<std::vector<uint32_t>, uint32_t> pattern_index_;
  std::map<std::string, uint32_t> blob_index_;
};

}  // namespace ocrc::compiler
