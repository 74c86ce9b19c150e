// Gathers a plan's kernels into one stock of code, in which each long stretch stands once.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "compiler/plan/spirv_tokens.h"

namespace ocrc::compiler {

// The results depend on the order in which modules are added.
class CodePacker {
 public:
  // Returns the module's PackedSpirv.passages.
  std::vector<uint8_t> add(const SpirvModule& module);

  [[nodiscard]] const std::vector<uint8_t>& code() const { return code_; }
  [[nodiscard]] uint32_t slot_count() const { return slots_.size(); }

 private:
  // Of tokens_.
  struct Stretch {
    size_t first = 0;
    size_t length = 0;
  };

  [[nodiscard]] Stretch longest_match(std::span<const uint64_t> wanted) const;
  Stretch append(uint64_t token);

  SpirvSlots slots_;
  std::vector<uint64_t> tokens_;
  std::vector<uint8_t> code_;      // those tokens, as bytes
  std::vector<size_t> starts_{0};  // of each token in code_, and then its end
  // Where in tokens_ each stretch of the least length starts, by its hash.
  std::unordered_map<uint64_t, std::vector<uint32_t>> places_;
};

}  // namespace ocrc::compiler
