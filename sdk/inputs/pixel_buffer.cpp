#include "sdk/inputs/pixel_buffer.h"

#include <algorithm>
#include <mutex>
#include <vector>

namespace ocrc::sdk {
namespace {

constexpr size_t kLeastKept = 256 << 10;  // malloc reuses smaller ones itself
constexpr size_t kMostKept = 256 << 20;   // in all

struct Spare {
  std::unique_ptr<uint8_t[]> bytes;
  size_t capacity = 0;
};

struct Pool {
  Pool() { spares.reserve(kMostKept / kLeastKept); }

  std::mutex mutex;
  std::vector<Spare> spares;  // the oldest first
  size_t bytes = 0;
};

// Never destroyed, since a thread may outlive the program's end.
Pool& pool() {
  static Pool* const only = new Pool;
  return *only;
}

// If none fits, gives up the oldest, so that no more are kept than were once in use together.
Spare take_spare(size_t size) {
  const std::lock_guard lock(pool().mutex);
  std::vector<Spare>& spares = pool().spares;
  if (spares.empty()) return {};
  const auto fits = std::find_if(spares.rbegin(), spares.rend(), [&](const Spare& spare) {
    return spare.capacity >= size && spare.capacity / 2 <= size;
  });
  const auto taken = fits == spares.rend() ? spares.begin() : std::prev(fits.base());
  Spare spare = std::move(*taken);
  spares.erase(taken);
  pool().bytes -= spare.capacity;
  return spare;
}

}  // namespace

void KeepForReuse::operator()(uint8_t* bytes) const {
  Spare spare{std::unique_ptr<uint8_t[]>(bytes), capacity};
  const std::lock_guard lock(pool().mutex);
  if (capacity < kLeastKept || pool().bytes + capacity > kMostKept) return;
  pool().bytes += capacity;
  pool().spares.push_back(std::move(spare));
}

PixelBuffer take_pixel_buffer(size_t size) {
  Spare spare = size < kLeastKept ? Spare() : take_spare(size);
  if (spare.capacity < size || spare.capacity / 2 > size) {
    spare.bytes.reset();
    spare.capacity = size + size / 16;  // a scanner's pages differ a little
    spare.bytes = std::make_unique_for_overwrite<uint8_t[]>(spare.capacity);
  }
  return {spare.bytes.release(), {spare.capacity}};
}

PlainPixels::PlainPixels(uint32_t width, uint32_t height, ocrc_pixel_format format, size_t stride)
    : buffer(take_pixel_buffer(stride * height)),
      image{.struct_size = sizeof(image),
            .width = width,
            .height = height,
            .stride = static_cast<uint32_t>(stride),
            .format = format,
            .pixels = buffer.get(),
            .pixels_size = stride * height} {}

}  // namespace ocrc::sdk
