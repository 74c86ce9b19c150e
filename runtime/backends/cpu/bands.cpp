#include "runtime/backends/cpu/bands.h"

#include <climits>

namespace ocrc::runtime::cpu {
namespace {

constexpr uint64_t kLineFloats = kCacheLine / sizeof(float);

struct Rows {
  int first;
  int end;

  [[nodiscard]] bool empty() const { return first >= end; }
};

bool is_window(const fb::CpuBuffer& buffer) { return buffer.place() == fb::CpuPlace::Window; }

const fb::CpuBuffer& last_output(const Step& step) {
  return *step.spec->buffers()->Get(step.operations.back().spec->output()->buffer());
}

// The rows of each buffer that a band takes: its own, but for windows.
class Needs {
 public:
  Needs(const Step& step, ItemSize size) : step_(step), count_(step.spec->buffers()->size()) {
    for (uint32_t i = 0; i < count_; ++i) {
      const fb::CpuBuffer& buffer = *step.spec->buffers()->Get(i);
      window_rows_[i] = is_window(buffer) ? size.of(buffer.rows()) : 0;
    }
  }

  void find(Rows band) {
    for (uint32_t i = 0; i < count_; ++i) rows_[i] = window_rows_[i] != 0 ? Rows{INT_MAX, 0} : band;
    for (const Reach& reach : step_.reaches) {
      const Rows from = rows_[reach.writes];
      if (from.empty()) continue;
      const auto start = [&](int row) {
        return (reach.divisor == 1 ? row * reach.stride : row / reach.divisor) - reach.pad;
      };
      const Rows own = {std::max(start(from.first), 0),
                        std::min(start(from.end - 1) + reach.size, window_rows_[reach.buffer])};
      Rows& all = rows_[reach.buffer];
      if (!own.empty()) all = {std::min(all.first, own.first), std::max(all.end, own.end)};
    }
  }

  [[nodiscard]] Rows operator[](uint32_t buffer) const { return rows_[buffer]; }

 private:
  const Step& step_;
  uint32_t count_;
  int window_rows_[kMostBuffers];  // 0 for any other buffer
  Rows rows_[kMostBuffers];
};

View view_of(const fb::CpuBuffer& buffer, ItemSize size) {
  const int rows = size.of(buffer.rows());
  return {nullptr, 0, rows, rows, size.of(buffer.columns()), 0, buffer.pixel_stride()};
}

uint64_t floats_of_window(const View& view, int capacity) {
  return round_up(static_cast<uint64_t>(capacity) * view.columns * view.stride, kLineFloats);
}

// For `rows` of its output at once.
uint64_t kernel_floats(const Step& step, const Operation& operation, ItemSize size, int rows) {
  const fb::CpuOperation& spec = *operation.spec;
  const auto view = [&](const fb::CpuTensor* tensor) {
    return view_of(*step.spec->buffers()->Get(tensor->buffer()), size);
  };
  const View output = view(spec.output());
  if (const fb::CpuProduct* product = spec.kernel_as_CpuProduct()) {
    const fb::CpuWindow& window = *product->window();
    const uint64_t pixels = is_dense(window, view(spec.inputs()->Get(0)), output)
                                ? kStripPixels
                                : static_cast<uint64_t>(span_of(window.rows(), rows)) *
                                      span_of(window.columns(), output.columns);
    return pixels * padded(operation.shape.inputs) +
           (product->classifies() ? 2 * kLogitChunk * kStripPixels : 0);
  }
  if (const fb::CpuAttention* attention = spec.kernel_as_CpuAttention()) {
    return (uint64_t{attention->head_size()} + kGroupChannels) *
           round_up(output.pixels(), kWidestLanes);
  }
  if (spec.kernel_as_CpuMatMul() != nullptr) {
    return uint64_t{spec.inputs()->Get(1)->channels()} *
           padded(view(spec.inputs()->Get(1)).columns);
  }
  if (const fb::CpuRecurrence* recurrence = spec.kernel_as_CpuRecurrence())
    return uint64_t{7} * recurrence->units();
  if (spec.kernel_as_CpuPickRows() != nullptr)
    return padded(static_cast<int>(spec.output()->channels()));
  // These two sort keys of 64 bits.
  if (spec.kernel_as_CpuRank() != nullptr) return uint64_t{2} * spec.output()->channels();
  if (spec.kernel_as_CpuSuppress() != nullptr)
    return uint64_t{2} * spec.inputs()->Get(1)->channels();
  return spec.kernel_as_CpuSample() != nullptr
             ? (output.columns + uint64_t{kWidestLanes}) * kWidestLanes
             : 0;
}

// What the items before this one take of something that has `per_item` for each.
uint64_t pixels_before(const fb::CpuBuffer& buffer, const BatchSize& earlier) {
  const auto has = [&](fb::Per per) {
    return buffer.rows().per() == per || buffer.columns().per() == per;
  };
  const fb::Per per = has(fb::Per::Cross) || has(fb::Per::Cell) ? fb::Per::Cell
                      : has(fb::Per::Granule)                   ? fb::Per::Granule
                                                                : fb::Per::Item;
  return earlier.count(per) * buffer.rows().count() * buffer.columns().count();
}

class BandRunner {
 public:
  BandRunner(const Step& step, const StepLayout& layout, const Item& item, const PortMemory& memory,
             const Kernels& kernels, float* scratch)
      : step_(step),
        buffers_(*step.spec->buffers()),
        item_(item),
        memory_(memory),
        kernels_(kernels),
        needs_(step, item.size) {
    task_.size = item.size;
    task_.allowed = memory.allowed;
    task_.scratch = scratch + layout.window_floats;
    task_.term_scratch = task_.scratch + layout.kernel_floats;
    for (uint32_t i = 0; i < buffers_.size(); ++i) {
      const fb::CpuBuffer& buffer = *buffers_[i];
      View& view = views_[i] = view_of(buffer, item.size);
      done_[i] = 0;
      if (is_window(buffer)) {
        view.base = scratch;
        view.capacity = layout.capacities[i];
        scratch += floats_of_window(view, view.capacity);
      } else if (buffer.place() == fb::CpuPlace::Arena) {
        view.base = reinterpret_cast<float*>(item.arena + buffer.offset() * item.arena_cells);
        if (item.shares_arena) view.base += pixels_before(buffer, item.earlier) * view.stride;
      }
    }
  }

  void run(Rows band) {
    needs_.find(band);
    Rows missing[kMostBuffers];
    for (uint32_t i = 0; i < buffers_.size(); ++i) {
      const Rows needed = missing[i] = needs_[i];
      if (!is_window(*buffers_[i]) || needed.empty()) continue;
      View& view = views_[i];
      if (needed.first >= done_[i]) view.origin = done_[i] = needed.first;
      if (needed.first - view.origin >= view.capacity) view.origin += view.capacity;
      missing[i].first = done_[i];
      done_[i] = std::max(done_[i], needed.end);
    }
    for (const Operation& operation : step_.operations) {
      const Rows rows = missing[operation.spec->output()->buffer()];
      if (!rows.empty()) run(operation, rows);
    }
  }

 private:
  [[nodiscard]] View tensor(const fb::CpuTensor& spec) const {
    View view = views_[spec.buffer()];
    if (view.base != nullptr) view.base += spec.first_channel();
    view.channels = static_cast<int>(spec.channels());
    return view;
  }

  void bind_ports(uint32_t first) {
    const auto& specs = *memory_.program->ports();
    for (uint32_t i = first; i < std::min(first + kMostPorts, specs.size()); ++i) {
      task_.ports[i - first] = memory_.ports[i] + evaluate(*specs[i]->bytes(), item_.earlier);
    }
    task_.port_bytes = static_cast<size_t>(
        evaluate(*specs[first]->bytes(), {1, item_.size.granules, item_.size.cross}));
  }

  void run(const Operation& operation, Rows rows) {
    const fb::CpuOperation& spec = *operation.spec;
    task_.operation = &operation;
    task_.output = tensor(*spec.output());
    const uint32_t inputs = spec.inputs()->size();
    const uint32_t operands = spec.operands()->size();
    for (uint32_t i = 0; i < inputs; ++i) task_.inputs[i] = tensor(*spec.inputs()->Get(i));
    for (uint32_t i = 0; i < operands; ++i) task_.operands[i] = tensor(*spec.operands()->Get(i));
    if (uses_ports(spec, task_.output.base == nullptr)) bind_ports(spec.port());
    const fb::CpuWindow* window = window_of(spec);
    const bool reads_in_turn = window == nullptr || is_dense(window->rows());
    // A task stops where a ring that it walks straight through starts again.
    for (task_.first = rows.first; task_.first < rows.end; task_.first = task_.end) {
      task_.end = rows.end;
      const auto stop_at_wrap = [&](const View& view) {
        const int wrap = view.origin + view.capacity;
        if (view.rows == task_.output.rows && task_.first < wrap)
          task_.end = std::min(task_.end, wrap);
      };
      stop_at_wrap(task_.output);
      for (uint32_t i = 0; reads_in_turn && i < inputs; ++i) stop_at_wrap(task_.inputs[i]);
      for (uint32_t i = 0; i < operands; ++i) stop_at_wrap(task_.operands[i]);
      kernels_.run(task_);
    }
  }

  static bool uses_ports(const fb::CpuOperation& spec, bool writes_port) {
    return writes_port || spec.kernel_as_CpuSample() != nullptr ||
           spec.kernel_as_CpuInput() != nullptr;
  }

  const Step& step_;
  const flatbuffers::Vector<const fb::CpuBuffer*>& buffers_;
  const Item& item_;
  const PortMemory& memory_;
  const Kernels& kernels_;
  Needs needs_;
  View views_[kMostBuffers];
  int done_[kMostBuffers];  // one past the last row that a window has
  Task task_;
};

}  // namespace

int rows_of(const Step& step, ItemSize size) {
  const fb::CpuRecurrence* recurrence = step.operations.back().spec->kernel_as_CpuRecurrence();
  return recurrence != nullptr
             ? size.of(last_output(step).columns()) * static_cast<int>(recurrence->directions())
             : size.of(last_output(step).rows());
}

StepLayout lay_out(const Step& step, ItemSize size, uint32_t threads, int* capacities) {
  const auto& buffers = *step.spec->buffers();
  const int rows = rows_of(step, size);
  const int wanted =
      ceil_div(static_cast<int>(step.spec->band_pixels()), size.of(last_output(step).columns()));
  StepLayout layout{std::min(wanted, ceil_div(rows, static_cast<int>(threads))), capacities, 0, 0,
                    0};
  std::fill_n(capacities, buffers.size(), 1);
  Needs needs(step, size);
  // Without windows, the first band is as large as any.
  for (int row = 0; row < (step.reaches.empty() ? 1 : rows); row += layout.band_rows) {
    needs.find({row, std::min(row + layout.band_rows, rows)});
    for (uint32_t i = 0; i < buffers.size(); ++i) {
      if (!needs[i].empty()) capacities[i] = std::max(capacities[i], needs[i].end - needs[i].first);
    }
  }
  for (uint32_t i = 0; i < buffers.size(); ++i) {
    if (is_window(*buffers[i]))
      layout.window_floats += floats_of_window(view_of(*buffers[i], size), capacities[i]);
  }
  for (const Operation& operation : step.operations) {
    const fb::CpuTensor& output = *operation.spec->output();
    layout.kernel_floats = std::max(
        layout.kernel_floats,
        round_up(kernel_floats(step, operation, size, capacities[output.buffer()]), kLineFloats));
    // Each term has its values, and a note of where they are.
    const uint64_t term =
        std::max<uint64_t>(kTermFloats, round_up<uint64_t>(output.channels(), kLineFloats)) +
        kLineFloats;
    layout.term_floats = std::max(layout.term_floats, operation.spec->terms()->size() * term);
  }
  return layout;
}

void run_bands(const Step& step, const StepLayout& layout, const Item& item,
               const PortMemory& memory, const Kernels& kernels, float* scratch, int first_row,
               int end_row) {
  BandRunner runner(step, layout, item, memory, kernels, scratch);
  for (int row = first_row; row < end_row; row += layout.band_rows) {
    runner.run({row, std::min(row + layout.band_rows, end_row)});
  }
}

}  // namespace ocrc::runtime::cpu
