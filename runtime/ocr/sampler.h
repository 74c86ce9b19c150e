// Runs a program on parts of pictures, which the GPU cuts out, resizes and normalises.
#pragma once

#include <cstdint>

#include "runtime/ocr/line.h"
#include "runtime/plan/context.h"
#include "runtime/plan/verify.h"

namespace ocrc::runtime {

// One item's input: its pixel (x, y) comes from origin + x * across + y * down in the picture.
struct Cut {
  const Picture* picture;
  Point origin;
  Point across;
  Point down;
  uint32_t width;  // in its own pixels; what pads it to whole cells is zero
  uint32_t height;
  uint32_t granules;
  // If there is a line, columns come from its path instead. The program must take ribs.
  struct {
    const Line* line;
    uint32_t first_column, columns;  // of all the line's
  } bend{};

  // Where column `x` starts and ends, of a cut that bends.
  [[nodiscard]] Rib rib_at(uint32_t x) const {
    return bend.line->rib_at(static_cast<float>(bend.first_column + x) /
                             static_cast<float>(bend.columns));
  }

  // The parallelogram nearest to `quad`.
  static Cut of(const Picture& picture, const Quad& quad, uint32_t width, uint32_t height,
                uint32_t granules);
  // All of a line, as a program that reads lines takes it.
  static Cut of(const Line& line, uint32_t width, const fb::Program& program);
  // Of such a cut: `columns` of them from `left` on.
  [[nodiscard]] Cut part(uint32_t left, uint32_t columns, const fb::Program& program) const;
};

class Sampler {
 public:
  // Starts a call. A `page` that fits the picture port goes up once, for all cuts from it, or is
  // read where it lies; any other cut sends the pixels that it covers. Time spent on either is
  // added to `upload_us`.
  Status begin(Context& context, const Picture* page, double& upload_us);

  // Runs `cuts` in passes of up to `pass_cells` cells, or of one larger item. After each pass,
  // calls take(index of its first cut, number of cuts, ports), which returns a status.
  // `allowed` is as in Batch.
  template <typename Take>
  Status run(const Program& program, Span<const Cut> cuts, uint32_t cross, uint32_t pass_cells,
             Take take, Span<const uint32_t> allowed = {}) {
    for (size_t first = 0; first < cuts.size(); first += item_granules_.size()) {
      OCRC_TRY(run_pass(program, {cuts.data() + first, cuts.size() - first}, cross, pass_cells,
                        allowed));
      OCRC_TRY(take(first, item_granules_.size(), context_->ports(program)));
    }
    return OCRC_OK;
  }

 private:
  // A rectangle of a picture as it lies in the picture port.
  struct Window {
    uint32_t left, top;
    uint32_t width, height;  // in the port
    uint32_t step;           // the port holds every step-th pixel: 1 unless that would not fit
    uint64_t offset;
    uint64_t bytes;
    uint32_t stride;  // of its first plane
  };

  static Window window_around(const Cut& cut);
  static void copy_band(const Picture& picture, const Window& window, uint64_t band, uint64_t bands,
                        uint8_t* port);
  Status copy_window(const Picture& picture, const Window& window, uint8_t* port) const;
  static void write_sample(const Cut& cut, const Window& window, uint8_t* port);

  // Runs as many of the leading cuts as fit.
  Status run_pass(const Program& program, Span<const Cut> cuts, uint32_t cross, uint32_t pass_cells,
                  Span<const uint32_t> allowed);
  Status upload_windows(Span<const Cut> cuts);

  Context* context_ = nullptr;
  double* upload_us_ = nullptr;
  bool page_is_resident_ = false;
  Window page_window_{};
  Vector<uint32_t> item_granules_;
  Vector<Window> windows_;
};

}  // namespace ocrc::runtime
