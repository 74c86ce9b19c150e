#include "sdk/reading/page_stream.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <ranges>

#include "sdk/support/stopwatch.h"

namespace ocrc::sdk {

struct PageStream::Call {
  size_t number = 0;
  Stopwatch age;
  std::optional<PageWork> work;
  std::vector<Outcome> outcomes;
  size_t given = 0;
  std::exception_ptr fatal;
  std::atomic<bool> done = false;
};

struct PageStream::Shared {
  explicit Shared(const StreamOptions& options)
      : all_or_nothing(options.all_or_nothing), is_prepared(!options.prepare) {}

  bool wants(const Call& call) const { return call.number < end; }

  void await_preparation(const Call& call) {
    std::unique_lock lock(mutex);
    if (is_prepared) return;
    needs_preparing = true;
    finished.notify_one();
    prepared.wait(lock, [&] { return is_prepared || !wants(call); });
  }

  void run(Call& call) {
    call.outcomes[0].queue_us = call.age.microseconds();
    const bool went_well = attempt(call, [&] {
      const WhileWanted wanted([&] { return wants(call); });
      WhileWanted::check();
      call.work->decode();
      if (!call.work->images().empty()) await_preparation(call);
      if (wants(call)) call.work->read(call.outcomes);
    });
    if (went_well) finish(call);
  }

  // Finishes the call if the step fails.
  bool attempt(Call& call, const std::function<void()>& step) {
    try {
      step();
      return true;
    } catch (const WhileWanted::Unwanted&) {
      return true;
    } catch (const PageError& error) {
      for (Outcome& outcome : call.outcomes) outcome.failure = error;
      if (error.is_fatal() || all_or_nothing) call.fatal = std::current_exception();
    } catch (...) {
      call.fatal = std::current_exception();
    }
    finish(call);
    return false;
  }

  void finish(Call& call) {
    call.work.reset();
    if (!call.outcomes[0].failure) call.outcomes[0].source = {};
    {
      const std::lock_guard lock(mutex);
      if (call.fatal && wants(call)) {
        end = all_or_nothing ? 0 : call.number + 1;
        if (all_or_nothing) failure = call.fatal;
      }
      call.done = true;
      --unfinished;
    }
    finished.notify_one();
  }

  const bool all_or_nothing;
  std::atomic<size_t> end = SIZE_MAX;  // the first call that is no longer wanted
  std::atomic<size_t> unfinished = 0;
  std::mutex mutex;
  std::condition_variable finished;
  bool is_prepared;
  bool needs_preparing = false;
  std::condition_variable prepared;
  std::exception_ptr failure;  // one that does not wait for its turn
};

PageStream::PageStream(Workers& workers, Recipe recipe, StreamOptions options)
    : workers_(workers),
      recipe_(std::make_shared<Recipe>(std::move(recipe))),
      options_(std::move(options)),
      shared_(std::make_shared<Shared>(options_)) {}

PageStream::~PageStream() {
  const std::lock_guard lock(shared_->mutex);
  shared_->end = 0;
  shared_->prepared.notify_all();
}

bool PageStream::has_room() const {
  return calls_started_ < shared_->end && shared_->unfinished < options_.calls_at_once &&
         calls_.size() < options_.calls_ahead;
}

bool PageStream::wants_input() const { return !closed_ && waiting_.empty() && has_room(); }

void PageStream::add(Input input) {
  const auto damage = input.file ? input.file->damage() : std::nullopt;
  const int page_count = input.file ? input.file->page_count() : 1;
  const auto fault =
      options_.pages.fault_for(input.name.empty() ? "the picture" : input.name, page_count);
  if (fault && !input.failure) input = {.failure = PageError(OCRC_FILE_ERROR, *fault)};
  waiting_.push_back({std::move(input), inputs_added_, options_.pages.first_from(0)});
  if (damage) waiting_.push_back({{.failure = PageError(OCRC_FILE_ERROR, *damage)}, inputs_added_});
  ++inputs_added_;
}

std::optional<Outcome> PageStream::next(Seconds at_most) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::ceil<Clock::duration>(at_most);
  while (settled_ == 0) {
    if (fault_) std::rethrow_exception(fault_);
    try {
      std::optional<Outcome> outcome = next_as_read(deadline);
      if (!outcome) return std::nullopt;
      hold(*std::move(outcome));
    } catch (...) {
      if (options_.all_or_nothing) throw;
      fault_ = std::current_exception();
      settled_ += linker_.settle_all();
    }
  }
  --settled_;
  Outcome outcome = std::move(held_.front());
  held_.pop_front();
  return outcome;
}

void PageStream::hold(Outcome outcome) {
  Outcome& held = held_.emplace_back(std::move(outcome));
  if (!held.failure && tree_use(recipe_->choices) == TreeUse::kFile) {
    settled_ += linker_.add(held.tree);
  } else {
    settled_ += linker_.settle_all() + 1;
  }
  if (!held.ends_input) return;
  settled_ += linker_.settle_all();
  linker_ = {};
}

std::optional<Outcome> PageStream::next_as_read(std::chrono::steady_clock::time_point deadline) {
  const auto can_start = [&] { return !waiting_.empty() && has_room(); };
  const auto can_give = [&] { return !calls_.empty() && calls_.front()->done; };
  for (;;) {
    while (can_start()) start_call();
    std::unique_lock lock(shared_->mutex);
    const bool in_time = shared_->finished.wait_until(lock, deadline, [&] {
      return shared_->failure || shared_->needs_preparing || can_give() || can_start() ||
             wants_input() || has_ended();
    });
    if (shared_->failure) std::rethrow_exception(shared_->failure);
    if (can_give()) return take_outcome();
    if (std::exchange(shared_->needs_preparing, false)) {
      lock.unlock();
      options_.prepare();
      lock.lock();
      shared_->is_prepared = true;
      shared_->needs_preparing = false;
      shared_->prepared.notify_all();
      continue;
    }
    if (!in_time || !can_start()) return std::nullopt;
  }
}

// One page, or as many single lines as go into one call. A PDF's size is not known beforehand.
std::vector<Sheet> PageStream::take_sheets() {
  std::vector<Sheet> sheets;
  for (uint64_t pixels = 0; !waiting_.empty() && sheets.size() < options_.lines_in_call;) {
    Sheet& sheet = waiting_.front();
    const std::shared_ptr<const PictureFile> file = sheet.input.file;
    const bool joins = options_.lines_in_call > 1 && file && !file->is_pdf();
    if (joins) pixels += blaming_the_picture([&] { return file->pixel_count(sheet.index); });
    if (!sheets.empty() && (!joins || pixels > options_.pixels_in_call)) break;
    sheets.push_back(sheet);
    if (file) sheet.index = options_.pages.first_from(sheet.index + 1);
    if (!file || sheet.index >= file->page_count()) waiting_.pop_front();
    if (!joins) break;
  }
  return sheets;
}

void PageStream::start_call() {
  std::vector<Sheet> sheets = take_sheets();
  const auto call = std::make_shared<Call>();
  call->number = calls_started_++;
  for (const Sheet& sheet : sheets) {
    call->outcomes.push_back({.input = sheet.input_number,
                              .page = sheet.input.failure ? 0 : sheet.index + 1,
                              .page_count = sheet.input.file ? sheet.input.file->page_count() : 1});
    if (sheet.input.file && sheet.input.file->is_pdf()) call->outcomes.back().source = sheet.input;
  }
  size_t following = waiting_.empty() ? inputs_added_ : waiting_.front().input_number;
  for (Outcome& outcome : std::views::reverse(call->outcomes)) {
    outcome.ends_input = std::exchange(following, outcome.input) != outcome.input;
  }
  const std::optional<PageError> failure = sheets[0].input.failure;
  call->work.emplace(recipe_, std::move(sheets));
  calls_.push_back(call);
  ++shared_->unfinished;

  const bool can_be_read = shared_->attempt(*call, [&] {
    if (failure) throw PageError(*failure);
  });
  if (!can_be_read) return;
  workers_.post([shared = shared_, call] { shared->run(*call); });
}

Outcome PageStream::take_outcome() {
  Call& call = *calls_.front();
  if (call.fatal) std::rethrow_exception(call.fatal);
  Outcome outcome = std::move(call.outcomes[call.given++]);
  if (call.given == call.outcomes.size()) calls_.pop_front();
  return outcome;
}

}  // namespace ocrc::sdk
