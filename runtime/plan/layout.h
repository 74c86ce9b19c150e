// The sizes and names that schemas/plan.fbs defines in words.
#pragma once

#include <cstdint>

#include "runtime/base/numbers.h"
#include "runtime/base/vector.h"
#include "schemas/plan_generated.h"

namespace ocrc::runtime {

// The one program of a plan that does not read text.
constexpr const char* kNetworkProgram = "network";

constexpr float kMaxUnclipRatio = 16;
constexpr float kMinSqueeze = 0.1F;
constexpr float kMaxSqueeze = 4;

constexpr uint32_t kNone = UINT32_MAX;
constexpr uint32_t kGridFold = static_cast<uint32_t>(fb::GridLimit::Fold);
constexpr uint64_t kBindingAlignment = 256;  // the most that Vulkan may ask for
constexpr uint32_t kMaxBindings = 64;
// What every target may use, though Vulkan promises only four.
constexpr uint32_t kLeastStorageBuffers = 8;
constexpr uint64_t kPortSlack = 16;
// Vulkan promises 128 MiB a binding.
constexpr uint64_t kMaxPictureBytes = 96 * kMebibyte;

struct BatchSize {
  uint32_t items = 0;
  uint32_t granules = 0;
  uint32_t cross = 0;

  [[nodiscard]] uint64_t cells() const { return uint64_t{granules} * cross; }
  [[nodiscard]] uint64_t count(fb::Per per) const;
};

struct Batch {
  Span<const uint32_t> item_granules;
  uint32_t cross = 1;
  Span<const uint32_t> allowed{};  // as in Space.Allowed; empty for no limit

  [[nodiscard]] BatchSize size() const;
};

uint64_t evaluate(const fb::Extent& extent, const BatchSize& size);
// The most that it can be for any batch of up to `cells` cells.
uint64_t upper_bound(const fb::Extent& extent, uint64_t cells);

// kNone when there is no such name.
uint32_t find_port(const fb::Program& program, const char* name, bool output);
// Null when the variant has none.
const fb::Program* find_program(const fb::Variant& variant, const char* name);
// Its input is regions of a picture, and not tensors.
bool takes_pictures(const fb::Program& program);
// It can cut a line along a curve, as no plan of format 1 can.
bool takes_ribs(const fb::Program& program);
// Where the sample of the item that follows `earlier` starts in its port.
uint64_t sample_offset(const fb::Program& program, const BatchSize& earlier);
// A run takes turns: one for each step, and one more each time that a loop repeats it.
uint32_t turn_count(const fb::Program& program);
uint32_t step_of_turn(const fb::Program& program, uint32_t turn);
bool loads_at_start(const fb::Program& program);
const char* kernel_name(const fb::Variant& variant, const fb::Step& step);
bool has_variant_for(const fb::Plan& plan, fb::Backend backend);

// The one port that has no size of its own.
inline bool is_picture(const fb::Port& port) { return port.bytes()->count() == 0; }
// Whether its size in one item is known.
inline bool is_fixed(const fb::Dimension& dimension) {
  return dimension.per() == fb::Per::One || dimension.per() == fb::Per::Item;
}
// How many CTC steps "rec" gives for each granule of a line.
uint32_t steps_per_granule(const fb::Program& rec);
using Dictionary = flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>;
// The size of a program's Space.Allowed; at least 1.
uint32_t allowed_words(const fb::Plan& plan, const fb::Program& program);
uint32_t element_bytes(fb::Element element);

// Zero for a descriptor that has no texels.
constexpr uint32_t texel_bytes(fb::Descriptor descriptor) {
  return descriptor == fb::Descriptor::HalfTexels    ? 8
         : descriptor == fb::Descriptor::FloatTexels ? 16
                                                     : 0;
}

struct PlaneShape {
  uint32_t width;
  uint32_t height;
  uint32_t pixel_bytes;

  [[nodiscard]] size_t row_bytes() const { return size_t{width} * pixel_bytes; }
};

// How many of a picture's pixels, each way, make one of this plane's.
constexpr uint32_t subsampling(uint32_t plane) { return plane == 0 ? 1 : 2; }
uint32_t plane_count(fb::PixelFormat format);
PlaneShape plane_shape(fb::PixelFormat format, uint32_t plane, uint32_t width, uint32_t height);
// Of all planes, with no gaps.
uint64_t picture_bytes(fb::PixelFormat format, uint32_t width, uint32_t height);

template <typename T>
uint32_t size_of(const flatbuffers::Vector<T>* values) {
  return values != nullptr ? values->size() : 0;
}

template <typename T>
Span<const T> span_of(const flatbuffers::Vector<T>* values) {
  return values != nullptr ? Span<const T>(values->data(), values->size()) : Span<const T>();
}

}  // namespace ocrc::runtime
