#include "runtime/backends/cpu/context.h"

#include <cstring>

#include "runtime/base/stopwatch.h"

namespace ocrc::runtime::cpu {
namespace {

constexpr int kNanBytes = 0xFF;
// Threads that work on whole items need no more memory for a larger batch.
constexpr uint32_t kPassCells = 16384;
// Less than this is done sooner than another thread could be told of it.
constexpr double kLeastSharedFlops = 2e5;

}  // namespace

Status CpuPorts::prepare(const Program& program, const Batch& batch, Tally& tally) {
  program_ = &program;
  batch_ = {};
  const BatchSize size = batch.size();
  const auto& specs = *program.spec->ports();
  const auto room = [&](const fb::Port* port) {
    return round_up<uint64_t>(evaluate(*port->bytes(), size), kCacheLine);
  };
  uint64_t bytes = kCacheLine;
  for (const fb::Port* port : specs) bytes += room(port);
  OCRC_TRY(memory_.reserve(bytes, tally));
  ports_.clear();
  uint8_t* next = memory_.data();
  for (const fb::Port* port : specs) OCRC_TRY(ports_.push(std::exchange(next, next + room(port))));

  allowed_.clear();
  OCRC_TRY(allowed_.append(batch.allowed.data(), batch.allowed.size()));
  items_.clear();
  BatchSize earlier{0, 0, batch.cross};
  for (const uint32_t granules : batch.item_granules) {
    OCRC_TRY(items_.push({{granules, batch.cross}, earlier, nullptr, 0, false}));
    ++earlier.items;
    earlier.granules += granules;
  }
  std::sort(items_.begin(), items_.end(),
            [](const Item& a, const Item& b) { return a.size.granules > b.size.granules; });
  batch_ = size;
  return OCRC_OK;
}

PortMemory CpuPorts::memory(uint8_t* picture, bool poisons) {
  const auto& specs = *program_->spec->ports();
  for (uint32_t i = 0; i < specs.size(); ++i) {
    if (is_picture(*specs[i])) ports_[i] = picture;
    if (poisons && specs[i]->output()) {
      std::memset(ports_[i], kNanBytes, static_cast<size_t>(evaluate(*specs[i]->bytes(), batch_)));
    }
  }
  const bool has_limit = !allowed_.empty() && (allowed_[0] & 1) != 0;
  return {program_->spec, ports_.view(), has_limit ? allowed_.data() : nullptr};
}

// Some turns of a program, on its last batch.
class CpuContext::Run {
 public:
  Run(CpuContext& context, const Program& program)
      : context_(context),
        shared_(*context.shared_),
        program_(*program.spec),
        steps_(shared_.programs[program.id].steps()),
        buffer_count_(shared_.programs[program.id].buffer_count()),
        ports_(context.ports(program)),
        items_(ports_.items()),
        by_items_(
            !context.options_.for_tests &&
            (items_.size() >= size_t{2} * shared_.pool.lanes() || shared_.pool.lanes() == 1)) {}

  // Adds each step's time to `steps_us`, unless that is null.
  Status execute(uint32_t first, uint32_t end, double* steps_us) {
    OCRC_TRY(lay_out_memory());
    Lane* lane = nullptr;
    OCRC_TRY(shared_.pool.take(scratch_bytes_ + (by_items_ ? arena_bytes_ : 0), lane));
    const bool poisons = shared_.poisons && first == 0;
    memory_ = ports_.memory(context_.picture_port_, poisons && end == turn_count(program_));
    if (by_items_) {
      run_items(*lane, steps_us);
    } else {
      if (poisons)
        std::memset(context_.arena_.data(), kNanBytes, static_cast<size_t>(arena_bytes_));
      for (uint32_t turn = first; turn < end;
           turn = next_turn(turn, context_.arena_.data(), ports_.batch().cells(), items_.size())) {
        const uint32_t step = step_of_turn(program_, turn);
        const Stopwatch watch;
        run_rows(*lane, step);
        if (steps_us != nullptr) steps_us[step] += watch.elapsed_us();
      }
    }
    shared_.pool.give_back(*lane);
    return OCRC_OK;
  }

 private:
  Status lay_out_memory() {
    const ItemSize longest = items_[0].size;
    OCRC_TRY(context_.layouts_.resize(steps_.size()));
    OCRC_TRY(context_.capacities_.resize(buffer_count_));
    const uint32_t threads =
        by_items_ ? 1 : ceil_div(shared_.pool.lanes(), static_cast<uint32_t>(items_.size()));
    scratch_bytes_ = kCacheLine;
    for (size_t i = 0; i < steps_.size(); ++i) {
      const StepLayout layout =
          lay_out(steps_[i], longest, threads, &context_.capacities_[steps_[i].first_buffer]);
      context_.layouts_[i] = layout;
      scratch_bytes_ = std::max(scratch_bytes_, layout.floats() * sizeof(float));
    }
    const uint64_t cells =
        by_items_ ? uint64_t{longest.granules} * longest.cross : ports_.batch().cells();
    arena_bytes_ = std::max<uint64_t>(cells * program_.arena_bytes_per_cell(), kCacheLine);
    return by_items_ ? OCRC_OK : context_.arena_.reserve(arena_bytes_, shared_.tally);
  }

  // Leaves out the rest of a loop that has ended for all the items in `arena`.
  [[nodiscard]] uint32_t next_turn(uint32_t turn, const uint8_t* arena, uint64_t cells,
                                   size_t items) const {
    for (uint32_t i = 0; i < size_of(program_.loops()); ++i) {
      const fb::Loop& loop = *program_.loops()->Get(i);
      if (step_of_turn(program_, turn) + 1 != loop.end_step()) continue;
      const auto* goes_on = reinterpret_cast<const float*>(arena + loop.goes_on().offset() * cells);
      for (size_t item = 0; item < items; ++item) {
        if (goes_on[item * kGroupChannels] != 0) return turn + 1;
      }
      while (step_of_turn(program_, turn + 1) < loop.end_step())
        turn += loop.end_step() - loop.first_step();
    }
    return turn + 1;
  }

  void run_bands(Lane& lane, size_t step, const Item& item, int first_row, int end_row) const {
    const StepLayout& layout = context_.layouts_[step];
    if (shared_.poisons)
      std::memset(lane.scratch.data(), kNanBytes,
                  static_cast<size_t>(layout.floats() * sizeof(float)));
    cpu::run_bands(steps_[step], layout, item, memory_, *shared_.kernels, lane.scratch.floats(),
                   first_row, end_row);
  }

  void run_items(Lane& own, double* steps_us) {
    std::mutex times;
    shared_.pool.run(own, items_.size(), [&](Lane& lane, size_t index) {
      Item item = items_[index];
      item.arena = lane.scratch.data() + scratch_bytes_;
      item.arena_cells = uint64_t{item.size.granules} * item.size.cross;
      if (shared_.poisons)
        std::memset(item.arena, kNanBytes,
                    static_cast<size_t>(item.arena_cells * program_.arena_bytes_per_cell()));
      for (uint32_t turn = 0, end = turn_count(program_); turn < end;
           turn = next_turn(turn, item.arena, item.arena_cells, 1)) {
        const uint32_t step = step_of_turn(program_, turn);
        const auto run = [&] { run_bands(lane, step, item, 0, rows_of(steps_[step], item.size)); };
        if (steps_us == nullptr) {
          run();
          continue;
        }
        const Stopwatch watch;
        run();
        const std::lock_guard<std::mutex> lock(times);
        steps_us[step] += watch.elapsed_us() / shared_.pool.lanes();
      }
    });
  }

  void run_rows(Lane& own, size_t step) {
    const int band_rows = context_.layouts_[step].band_rows;
    const fb::Step& spec = *program_.steps()->Get(static_cast<uint32_t>(step));
    const bool is_small = (spec.flops_per_cell() + spec.bytes_per_cell()) *
                              static_cast<double>(ports_.batch().cells()) <
                          kLeastSharedFlops;
    // Where bands share nothing, smaller shares even out threads of unequal speed.
    const size_t threads = is_small ? 1 : shared_.pool.free_lanes() + 1;
    const size_t wanted =
        ceil_div(threads * (steps_[step].slides || threads == 1 ? 1 : 4), items_.size());
    const size_t shares =
        std::min<size_t>(wanted, ceil_div(rows_of(steps_[step], items_[0].size), band_rows));
    const auto run_share = [&](Lane& lane, size_t index) {
      Item item = items_[index / shares];
      item.arena = context_.arena_.data();
      item.arena_cells = ports_.batch().cells();
      item.shares_arena = true;
      const int rows = rows_of(steps_[step], item.size);
      const auto start = [&](size_t share) {
        return std::min(static_cast<int>(ceil_div(rows, band_rows) * share / shares) * band_rows,
                        rows);
      };
      run_bands(lane, step, item, start(index % shares), start(index % shares + 1));
    };
    shared_.pool.run(own, items_.size() * shares, run_share);
  }

  CpuContext& context_;
  CpuShared& shared_;
  const fb::Program& program_;
  Span<const Step> steps_;
  uint32_t buffer_count_;
  CpuPorts& ports_;
  Span<const Item> items_;
  bool by_items_;
  PortMemory memory_{};
  uint64_t scratch_bytes_ = 0;
  uint64_t arena_bytes_ = 0;
};

Status CpuContext::create(CpuShared& shared, const ContextOptions& options) {
  shared_ = &shared;
  options_ = options;
  return ports_.create(shared.programs.size());
}

Status CpuContext::write_picture(uint64_t size, uint8_t*& bytes) {
  OCRC_TRY(
      picture_.reserve(std::max(size, options_.least_picture_bytes) + kPortSlack, shared_->tally));
  bytes = picture_port_ = picture_.data();
  std::memset(bytes + size, 0, kPortSlack);
  return OCRC_OK;
}

Status CpuContext::use_frame(const FrameMemory& frame, uint64_t offset, uint64_t /*size*/) {
  picture_port_ = frame.bytes + offset;
  return OCRC_OK;
}

uint32_t CpuContext::cells_that_fit(const Program& program) const {
  return std::min(program.max_cells, kPassCells);
}

Status CpuContext::prepare(const Program& program, const Batch& batch) {
  OCRC_TRY(program.admit(batch.size().cells()));
  return ports(program).prepare(program, batch, shared_->tally);
}

Status CpuContext::run(const Program& program) {
  ++runs_;
  return Run(*this, program).execute(0, turn_count(*program.spec), nullptr);
}

Status CpuContext::time_steps(const Program& program, uint32_t repeats, Span<double> totals_us) {
  const uint32_t turns = turn_count(*program.spec);
  const bool whole = totals_us.size() == 1;
  const Stopwatch watch;
  for (uint32_t i = 0; i < repeats; ++i) {
    OCRC_TRY(Run(*this, program).execute(0, turns, whole ? nullptr : totals_us.data()));
  }
  if (whole) totals_us[0] += watch.elapsed_us();
  return OCRC_OK;
}

Status CpuContext::repeat_step(const Program& program, uint32_t turn) {
  return Run(*this, program).execute(turn, turn + 1, nullptr);
}

Status CpuContext::read_arena(const Program& program, const fb::Binding& tensor,
                              Span<uint8_t> copy) {
  const uint64_t offset = tensor.offset() * ports(program).batch().cells();
  if (offset + copy.size() > arena_.size())
    return fail(OCRC_INVALID_ARGUMENT, "the arena does not hold that tensor.");
  std::memcpy(copy.data(), arena_.data() + offset, copy.size());
  return OCRC_OK;
}

}  // namespace ocrc::runtime::cpu
