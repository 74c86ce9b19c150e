// The characters that a call may read: the dictionary, less those that the caller rules out.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/plan/layout.h"

namespace ocrc::runtime {

constexpr uint32_t kBlankClass = 0;

class Alphabet {
 public:
  // Either list may be null or empty. Searches the dictionary only when they differ from the last.
  Status choose(const Dictionary& dictionary, const char* allow, const char* deny);

  [[nodiscard]] uint32_t size() const { return dictionary_->size(); }
  // The lists leave it no character.
  [[nodiscard]] bool is_empty() const { return !allows(kBlankClass); }
  [[nodiscard]] std::string_view text(uint32_t index) const;
  [[nodiscard]] bool allows(uint32_t index) const {
    return bits_.empty() || (bits_[index / 32] >> index % 32 & 1) != 0;
  }
  // Whether the caller lets this character be read, be it in the dictionary or not.
  [[nodiscard]] bool permits(const char* character) const;
  [[nodiscard]] bool allows_space() const { return allows_space_; }
  // The allowed class that is this ASCII letter in its other case, or else the blank.
  [[nodiscard]] uint32_t other_case(uint32_t index) const;
  // As in Space.Allowed; empty when there is no limit.
  [[nodiscard]] Span<const uint32_t> bits() const { return bits_.view(); }

 private:
  Status mark_allowed(const char* allow, const char* deny);

  const Dictionary* dictionary_ = nullptr;
  Vector<char> lists_;  // `allow` and `deny` that bits_ was made from, each with its closing zero
  Vector<uint32_t> bits_;
  bool allows_space_ = true;
  uint32_t ascii_classes_[128] = {};  // of the allowed ones
};

inline bool is_ascii_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }

}  // namespace ocrc::runtime
