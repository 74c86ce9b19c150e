#include "runtime/plan/weights.h"

#include <cstring>

#include "runtime/plan/elements.h"

namespace ocrc::runtime {
namespace {

constexpr auto kPatternLength = static_cast<uint32_t>(fb::RunLimit::PatternLength);

template <typename Stored, typename Used>
uint8_t* write_run(const fb::Plan& plan, const fb::Matrix& matrix, const fb::Run& run,
                   uint8_t* to) {
  const auto* values = reinterpret_cast<const Stored*>(matrix.bytes()->data());
  const size_t count = element_count(matrix);
  const bool is_plain = run.pattern() == static_cast<uint32_t>(fb::RunLimit::NoPattern);
  if (std::is_same_v<Stored, Used> && is_plain && uint64_t{run.first()} + run.length() <= count) {
    std::memcpy(to, values + run.first(), run.length() * sizeof(Used));
    return to + run.length() * sizeof(Used);
  }
  const uint32_t* pattern =
      is_plain ? nullptr : plan.patterns()->data() + size_t{run.pattern()} * kPatternLength;
  for (uint32_t done = 0; done < run.length(); done += kPatternLength) {
    Used gathered[kPatternLength];  // `to` may be uncached
    const uint32_t length = std::min(run.length() - done, kPatternLength);
    for (uint32_t i = 0; i < length; ++i) {
      const uint32_t index = run.first() + (is_plain ? done + i : pattern[i]);
      const Stored value = index < count ? values[index] : 0;
      if constexpr (std::is_same_v<Stored, Used>) {
        gathered[i] = value;
      } else {
        gathered[i] = widened(value);
      }
    }
    std::memcpy(to, gathered, length * sizeof(Used));
    to += length * sizeof(Used);
  }
  return to;
}

}  // namespace

size_t element_count(const fb::Matrix& matrix) {
  return matrix.bytes()->size() / element_bytes(matrix.element());
}

// Kernels load 16 bytes at a time, and a binding may not be empty.
uint64_t bound_size(const fb::Blob& blob) {
  uint64_t size = blob.bytes()->size();
  for (uint32_t i = 0; i < size_of(blob.arrangements()); ++i) {
    const fb::Arrangement& part = *blob.arrangements()->Get(i);
    const uint64_t bytes = element_bytes(part.element());
    for (const fb::Run* run : *part.runs()) size += run->length() * bytes;
  }
  return round_up<uint64_t>(std::max<uint64_t>(size, 1), 16);
}

Status lay_out_weights(const fb::Plan& plan, const fb::Variant& variant, uint64_t max_range,
                       Vector<uint64_t>& offsets, uint64_t& total) {
  OCRC_TRY(offsets.assign(plan.weights()->size(), kUnusedBlob));
  for (const fb::Program* program : *variant.programs()) {
    for (const fb::Step* step : *program->steps()) {
      for (const fb::Binding* binding : *step->bindings()) {
        if (binding->space() != fb::Space::Weights || offsets[binding->index()] != kUnusedBlob)
          continue;
        const uint64_t size = bound_size(*plan.weights()->Get(binding->index()));
        if (size > max_range) {
          return fail(OCRC_UNSUPPORTED, "the weights of \"%s\" exceed the device's largest binding",
                      step->label()->c_str());
        }
        offsets[binding->index()] = total;
        total += round_up(size, kBindingAlignment);
      }
    }
  }
  return OCRC_OK;
}

void arrange_blob(const fb::Plan& plan, const fb::Blob& blob, uint8_t* to) {
  uint8_t* const end = to + bound_size(blob);
  uint32_t copied = 0;
  const auto copy_until = [&](uint32_t offset) {
    std::memcpy(to, blob.bytes()->data() + copied, offset - copied);
    to += offset - copied;
    copied = offset;
  };
  for (uint32_t i = 0; i < size_of(blob.arrangements()); ++i) {
    const fb::Arrangement& part = *blob.arrangements()->Get(i);
    const fb::Matrix& matrix = *plan.matrices()->Get(part.matrix());
    const auto write = part.element() == fb::Element::F16     ? write_run<uint16_t, uint16_t>
                       : matrix.element() == fb::Element::F16 ? write_run<uint16_t, float>
                                                              : write_run<float, float>;
    copy_until(part.offset());
    for (const fb::Run* run : *part.runs()) to = write(plan, matrix, *run, to);
  }
  copy_until(blob.bytes()->size());
  std::memset(to, 0, end - to);
}

}  // namespace ocrc::runtime
