#include "compiler/plan/code_packer.h"

#include <algorithm>
#include <ranges>

#include "compiler/error.h"
#include "schemas/packed_spirv.h"

namespace ocrc::compiler {
namespace {

// A shorter match saves a little now, but costs a passage in each later kernel of the family.
constexpr size_t kLeastMatch = 24;
// Bounds the time that repetitive code takes.
constexpr size_t kMostPlaces = 64;

uint64_t hash_of(std::span<const uint64_t> tokens) {
  uint64_t hash = 0;
  for (const uint64_t token : tokens) hash = (hash + token) * 0x9E3779B97F4A7C15;
  return hash;
}

void append_number(std::vector<uint8_t>& bytes, uint64_t number) {
  for (; number >= 0x80; number >>= 7) bytes.push_back(number % 0x80 + 0x80);
  bytes.push_back(number);
}

}  // namespace

CodePacker::Stretch CodePacker::longest_match(std::span<const uint64_t> wanted) const {
  Stretch best;
  if (wanted.size() < kLeastMatch) return best;
  const auto found = places_.find(hash_of(wanted.first(kLeastMatch)));
  if (found == places_.end()) return best;
  for (const uint32_t first : found->second | std::views::take(kMostPlaces)) {
    const size_t length =
        std::ranges::mismatch(wanted, std::span(tokens_).subspan(first)).in1 - wanted.begin();
    if (length > best.length) best = {first, length};
  }
  return best;
}

CodePacker::Stretch CodePacker::append(uint64_t token) {
  tokens_.push_back(token);
  append_number(code_, token);
  starts_.push_back(code_.size());
  if (tokens_.size() >= kLeastMatch) {
    places_[hash_of(std::span(tokens_).last(kLeastMatch))].push_back(tokens_.size() - kLeastMatch);
  }
  return {tokens_.size() - 1, 1};
}

std::vector<uint8_t> CodePacker::add(const SpirvModule& module) {
  const std::vector<uint64_t> tokens = spirv_tokens(module, slots_);
  ensure(tokens.size() <= packed_spirv::kMaxWords && slots_.size() <= packed_spirv::kMaxSlots,
         "a kernel is too large to store");
  std::vector<Stretch> stretches;
  for (size_t at = 0; at < tokens.size();) {
    Stretch next = longest_match(std::span(tokens).subspan(at));
    if (next.length < kLeastMatch) next = append(tokens[at]);
    at += next.length;
    if (!stretches.empty() && stretches.back().first + stretches.back().length == next.first) {
      stretches.back().length += next.length;
    } else {
      stretches.push_back(next);
    }
  }
  std::vector<uint8_t> passages;
  for (const auto& [first, length] : stretches) {
    append_number(passages, starts_[first]);
    append_number(passages, starts_[first + length] - starts_[first]);
  }
  return passages;
}

}  // namespace ocrc::compiler
