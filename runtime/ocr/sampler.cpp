#include "runtime/ocr/sampler.h"

#include <algorithm>
#include <cstring>

#include "runtime/base/parallel.h"
#include "runtime/base/stopwatch.h"

namespace ocrc::runtime {
namespace {

constexpr uint64_t kWindowAlignment = 16;
constexpr float kMaxTaps = 8;
// A large picture goes up in bands, each worth starting a thread.
constexpr uint64_t kLeastBandBytes = 2 * kMebibyte;

// One bilinear tap covers two source pixels, so mild shrinking needs no second.
uint32_t taps_for(Point step) {
  return static_cast<uint32_t>(std::clamp(std::round(length(step)), 1.0F, kMaxTaps));
}

uint64_t packed_bytes(const Picture& picture, uint32_t width, uint32_t height) {
  return round_up(picture_bytes(picture.format, width, height), kWindowAlignment);
}

// From its first pixel to its last, if its planes lie as a Sample describes them; or else zero.
uint64_t bytes_in_place(const Picture& picture) {
  const Plane& first = picture.planes[0];
  uint64_t end = uint64_t{first.stride} * first.height;
  if (plane_count(picture.format) == 1) return end - first.stride + first.row_bytes();
  for (const Plane& plane : Span(picture.planes + 1, plane_count(picture.format) - 1)) {
    if (reinterpret_cast<uintptr_t>(plane.bytes) !=
            reinterpret_cast<uintptr_t>(first.bytes) + end ||
        plane.stride != plane.row_bytes() || plane.pixel_stride != plane.pixel_bytes)
      return 0;
    end += uint64_t{plane.stride} * plane.height;
  }
  return end;
}

// The pixels that bilinear taps between `low` and `high` can touch, as first and count. The first
// is a multiple of `block`.
void cover(float low, float high, uint32_t size, uint32_t block, uint32_t& first, uint32_t& count) {
  const auto last_pixel = static_cast<float>(size - 1);
  first = static_cast<uint32_t>(std::clamp(low - 1, 0.0F, last_pixel)) / block * block;
  count = static_cast<uint32_t>(std::clamp(high + 1, 0.0F, last_pixel)) - first + 1;
}

}  // namespace

Cut Cut::of(const Picture& picture, const Quad& quad, uint32_t width, uint32_t height,
            uint32_t granules) {
  const Point across = quad.across();
  const Point down = quad.down();
  return {&picture,
          quad.centre() - (across + down) * 0.5F,
          across * (1 / static_cast<float>(width)),
          down * (1 / static_cast<float>(height)),
          width,
          height,
          granules};
}

Cut Cut::of(const Line& line, uint32_t width, const fb::Program& program) {
  Cut cut = of(*line.picture, line.box, width, program.cell_height(),
               ceil_div(width, program.cell_width()));
  if (line.path.count != 0) cut.bend = {&line, 0, width};
  return cut;
}

Cut Cut::part(uint32_t left, uint32_t columns, const fb::Program& program) const {
  Cut cut = *this;
  cut.origin = origin + across * static_cast<float>(left);
  cut.bend.first_column = left;
  cut.width = columns;
  cut.granules = ceil_div(columns, program.cell_width());
  return cut;
}

Sampler::Window Sampler::window_around(const Cut& cut) {
  Interval x;
  Interval y;
  const auto include = [&](const Rib& rib) {
    for (const Point end : {rib.top, rib.bottom}) {
      x.include(end.x);
      y.include(end.y);
    }
  };
  if (cut.bend.line != nullptr) {
    for (uint32_t column = 0; column <= cut.width; ++column) include(cut.rib_at(column));
  } else {
    for (const Point top : {cut.origin, cut.origin + cut.across * static_cast<float>(cut.width)}) {
      include({top, top + cut.down * static_cast<float>(cut.height)});
    }
  }
  Window window{};
  uint32_t width = 0;
  uint32_t height = 0;
  const uint32_t block = cut.picture->block_side();
  cover(x.low, x.high, cut.picture->width, block, window.left, width);
  cover(y.low, y.high, cut.picture->height, block, window.top, height);
  do {
    ++window.step;
    window.width = ceil_div(width, window.step);
    window.height = ceil_div(height, window.step);
    window.bytes = packed_bytes(*cut.picture, window.width, window.height);
  } while (window.bytes > kMaxPictureBytes);
  window.stride = window.width * cut.picture->planes[0].pixel_bytes;
  return window;
}

void Sampler::copy_band(const Picture& picture, const Window& window, uint64_t band, uint64_t bands,
                        uint8_t* port) {
  uint8_t* top_row = port + window.offset;
  for (uint32_t i = 0; i < plane_count(picture.format); ++i) {
    const Plane& plane = picture.planes[i];
    const PlaneShape shape = plane_shape(picture.format, i, window.width, window.height);
    const size_t row_bytes = shape.row_bytes();
    const uint32_t left = window.left / subsampling(i);
    const uint32_t top = window.top / subsampling(i);
    const auto first = static_cast<uint32_t>(shape.height * band / bands);
    const auto end = static_cast<uint32_t>(shape.height * (band + 1) / bands);
    const bool has_no_gaps =
        window.step == 1 && plane.stride == row_bytes && plane.pixel_stride == shape.pixel_bytes;
    const uint32_t rows_at_once = has_no_gaps ? end - first : 1;
    for (uint32_t y = first; y < end; y += rows_at_once) {
      plane.copy_row(left, top + y * window.step, window.step, shape.width * rows_at_once,
                     top_row + y * row_bytes);
    }
    top_row += row_bytes * shape.height;
  }
}

Status Sampler::copy_window(const Picture& picture, const Window& window, uint8_t* port) const {
  const uint32_t bands = threads_for(window.bytes, kLeastBandBytes, context_->most_threads());
  return run_in_parallel(bands, [&](size_t band) {
    copy_band(picture, window, band, bands, port);
    return OCRC_OK;
  });
}

void Sampler::write_sample(const Cut& cut, const Window& window, uint8_t* port) {
  const float scale = 1 / static_cast<float>(window.step);
  const auto in_window = [&](Point point) {
    // Keeps the centre of the window's first pixel where it was.
    const float shift = (1 - scale) / 2;
    const Point corner = {static_cast<float>(window.left), static_cast<float>(window.top)};
    return (point - corner) * scale + Point{shift, shift};
  };
  const Point origin = in_window(cut.origin);
  Point across = cut.across * scale;
  Point down = cut.down * scale;
  uint32_t taps_across = taps_for(across);
  const bool bends = cut.bend.line != nullptr;
  if (bends) {
    const auto height = static_cast<float>(cut.height);
    down = {};
    for (uint32_t x = 0; x < cut.width; ++x) {
      const Rib rib = cut.rib_at(x);
      const Point top = in_window(rib.top);
      const Point step = (rib.bottom - rib.top) * (scale / height);
      if (dot(step, step) > dot(down, down)) down = step;
      const fb::Rib written(top.x, top.y, step.x, step.y);
      std::memcpy(port + sizeof(fb::Sample) + x * sizeof(written), &written, sizeof(written));
    }
    across = {cut.bend.line->aspect() * height / static_cast<float>(cut.bend.columns), 0};
    taps_across = taps_for(down * across.x);
  }
  const fb::Sample sample(static_cast<uint32_t>(window.offset), window.width, window.height,
                          window.stride, cut.picture->format, cut.width, taps_across,
                          taps_for(down), origin.x, origin.y, across.x, across.y, down.x, down.y,
                          cut.picture->encoding, bends ? 1 : 0);
  std::memcpy(port, &sample, sizeof(sample));
}

Status Sampler::begin(Context& context, const Picture* page, double& upload_us) {
  context_ = &context;
  upload_us_ = &upload_us;
  page_is_resident_ = false;
  if (page == nullptr) return OCRC_OK;
  const Stopwatch watch;
  const Plane& first = page->planes[0];
  const uint64_t in_place = page->memory != nullptr ? bytes_in_place(*page) : 0;
  if (in_place != 0 && in_place + kBindingAlignment <= kMaxPictureBytes &&
      page->memory->holds(first.bytes, in_place)) {
    const auto start = static_cast<uint64_t>(first.bytes - page->memory->bytes);
    const uint64_t offset = start % kBindingAlignment;
    page_window_ = {0, 0,      page->width, page->height,
                    1, offset, in_place,    static_cast<uint32_t>(first.stride)};
    OCRC_TRY(context.use_frame(*page->memory, start - offset, offset + in_place));
  } else {
    const uint64_t bytes = packed_bytes(*page, page->width, page->height);
    if (bytes > kMaxPictureBytes) return OCRC_OK;
    page_window_ = {0, 0, page->width, page->height, 1, 0, bytes, page->width * first.pixel_bytes};
    uint8_t* port = nullptr;
    OCRC_TRY(context.write_picture(bytes, port));
    OCRC_TRY(copy_window(*page, page_window_, port));
  }
  page_is_resident_ = true;
  upload_us += watch.elapsed_us();
  return OCRC_OK;
}

Status Sampler::upload_windows(Span<const Cut> cuts) {
  const Stopwatch watch;
  uint8_t* port = nullptr;
  OCRC_TRY(context_->write_picture(windows_.back().offset + windows_.back().bytes, port));
  for (size_t i = 0; i < windows_.size(); ++i) {
    OCRC_TRY(copy_window(*cuts[i].picture, windows_[i], port));
  }
  *upload_us_ += watch.elapsed_us();
  return OCRC_OK;
}

Status Sampler::run_pass(const Program& program, Span<const Cut> cuts, uint32_t cross,
                         uint32_t pass_cells, Span<const uint32_t> allowed) {
  item_granules_.clear();
  windows_.clear();
  const uint64_t max_cells = program.spec->batched() ? std::min(pass_cells, program.max_cells) : 0;
  uint64_t cells = 0;
  uint64_t bytes = 0;
  for (const Cut& cut : cuts) {
    Window window = page_window_;
    if (!page_is_resident_) {
      window = window_around(cut);
      window.offset = bytes;
      bytes += window.bytes;
    }
    cells += uint64_t{cut.granules} * cross;
    if (!windows_.empty() && (cells > max_cells || bytes > kMaxPictureBytes)) break;
    OCRC_TRY(item_granules_.push(cut.granules));
    OCRC_TRY(windows_.push(window));
  }
  if (!page_is_resident_) OCRC_TRY(upload_windows(cuts));

  OCRC_TRY(context_->prepare(program, {item_granules_.view(), cross, allowed}));
  uint8_t* samples = context_->ports(program).input(find_port(*program.spec, "samples", false));
  for (BatchSize earlier{0, 0, cross}; earlier.items < windows_.size(); ++earlier.items) {
    const Cut& cut = cuts[earlier.items];
    write_sample(cut, windows_[earlier.items], samples + sample_offset(*program.spec, earlier));
    earlier.granules += cut.granules;
  }
  return context_->run(program);
}

}  // namespace ocrc::runtime
