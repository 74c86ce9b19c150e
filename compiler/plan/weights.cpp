#include "compiler/plan/weights.h"

#include <algorithm>

#include "compiler/error.h"
#include "compiler/passes/choose_precision.h"

namespace ocrc::compiler {
namespace {

constexpr auto kPatternLength = static_cast<size_t>(fb::RunLimit::PatternLength);
// A shorter stretch is cheaper as part of a pattern, which many runs share.
constexpr size_t kLeastPlainRun = 64;

template <typename T>
std::string_view bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace

void WeightWriter::require_room(size_t bytes) const {
  if (builder_->GetSize() + bytes <= FLATBUFFERS_MAX_BUFFER_SIZE - (64U << 20)) return;
  fail(
      "the plan would pass its limit of 2 GiB.\n  Compile a smaller model, or without --precision "
      "fp32.");
}

bool WeightWriter::rounds(const std::vector<float>& weights) const {
  return narrow_ && weights_suit_half(weights);
}

uint32_t WeightWriter::add_matrix(const std::vector<float>& weights, bool half) {
  half = half || rounds(weights);
  const auto [entry, added] =
      matrix_index_.emplace(std::pair(bytes_of(weights), half), matrices.size());
  if (!added) return entry->second;
  std::vector<_Float16> halves(half ? weights.size() : 0);
  for (size_t i = 0; i < halves.size(); ++i) halves[i] = static_cast<_Float16>(weights[i]);
  const std::string_view bytes = half ? bytes_of(halves) : bytes_of(weights);
  require_room(bytes.size());
  builder_->ForceVectorAlignment(bytes.size(), 1, kWordBytes);
  const auto stored =
      builder_->CreateVector(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  matrices.push_back(
      fb::CreateMatrix(*builder_, half ? fb::Element::F16 : fb::Element::F32, stored));
  return entry->second;
}

std::vector<fb::Run> WeightWriter::runs_of(const std::vector<uint32_t>& order) {
  std::vector<fb::Run> runs;
  for (size_t at = 0; at < order.size(); at += runs.back().length()) {
    size_t length = 1;
    while (at + length < order.size() && order[at + length] == order[at] + length) ++length;
    if (length >= kLeastPlainRun || at + length == order.size()) {
      runs.emplace_back(order[at], length, static_cast<uint32_t>(fb::RunLimit::NoPattern));
      continue;
    }
    const auto part = std::span(order).subspan(at, std::min(kPatternLength, order.size() - at));
    const uint32_t first = std::ranges::min(part) % kPadding;
    std::vector<uint32_t> pattern(kPatternLength, kPadding);
    std::ranges::transform(part, pattern.begin(), [&](uint32_t element) {
      return element == kPadding ? kPadding : element - first;
    });
    const auto [entry, added] = pattern_index_.emplace(pattern, pattern_index_.size());
    if (added) patterns.insert(patterns.end(), pattern.begin(), pattern.end());
    runs.emplace_back(first, part.size(), entry->second);
  }
  return runs;
}

uint32_t WeightWriter::add_blob(const Kernel& kernel) {
  std::vector<std::pair<uint32_t, std::vector<fb::Run>>> parts;
  std::string key(bytes_of(kernel.constants));
  for (const Arrangement& part : kernel.arrangements) {
    const auto& [matrix, runs] =
        parts.emplace_back(add_matrix(*part.matrix, part.half), runs_of(part.order));
    key += formatted(" {} {} {} {}", part.offset, matrix, part.half, bytes_of(runs));
  }
  const auto [entry, added] = blob_index_.emplace(std::move(key), blobs.size());
  if (!added) return entry->second;
  require_room(kernel.constants.size());
  std::vector<flatbuffers::Offset<fb::Arrangement>> arrangements;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Arrangement& part = kernel.arrangements[i];
    arrangements.push_back(fb::CreateArrangement(*builder_, part.offset, parts[i].first,
                                                 part.half ? fb::Element::F16 : fb::Element::F32,
                                                 builder_->shared(parts[i].second)));
  }
  const auto constants = builder_->shared(kernel.constants, kWordBytes);
  blobs.push_back(fb::CreateBlob(*builder_, constants, builder_->CreateVector(arrangements)));
  return entry->second;
}

}  // namespace ocrc::compiler
