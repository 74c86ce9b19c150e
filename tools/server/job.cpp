#include "tools/server/job.h"

#include <algorithm>

#include "sdk/inputs/limits.h"
#include "sdk/outputs/png_encoder.h"
#include "tools/server/unpack.h"

namespace ocrc::tools {
namespace {

constexpr size_t kLinesInOneCall = 64;

// For a step whose failure is the picture's fault.
template <typename Step>
auto blaming_the_picture(Step step) {
  try {
    return step();
  } catch (const sdk::TooManyPixels& error) {
    throw Refusal(kTooLarge, error.what());
  } catch (const sdk::Error& error) {
    throw Refusal(kBadPicture, error.what());
  }
}

Result read_pictures(Engines& engines, const std::vector<sdk::Picture>& pictures, bool as_lines,
                     const ocrc_read_options& options) {
  std::vector<ocrc_image> images;
  for (const sdk::Picture& picture : pictures) images.push_back(picture.image());
  const auto count = static_cast<uint32_t>(images.size());
  try {
    return engines.run(count, [&](const Engine& engine) {
      return as_lines ? engine.recognize(images.data(), count, options)
                      : engine.read(images[0], options);
    });
  } catch (const sdk::RuntimeError& error) {
    if (error.status() == OCRC_INVALID_ARGUMENT) throw Refusal(kBadRequest, error.what());
    if (error.status() == OCRC_TOO_LARGE) throw Refusal(kTooLarge, error.what());
    if (error.status() == OCRC_OUT_OF_MEMORY) throw Refusal(kOutOfMemory, error.what());
    throw sdk::Error(error.what());
  }
}

}  // namespace

void Job::start() { post(&Job::prepare); }

std::optional<Answer> Job::wait(std::chrono::duration<double> at_most) {
  std::unique_lock lock(mutex_);
  if (!ended_.wait_for(lock, at_most, [this] { return has_ended_; })) return std::nullopt;
  if (failure_) std::rethrow_exception(failure_);
  std::string_view type = sdk::facts_of(format_).media_type;
  if (format_ == sdk::Format::kJson && sheets_.size() > 1) type = "application/x-ndjson";
  if (order_.task == Task::kDrawPage) type = "image/png";
  return Answer{std::move(order_.memory), std::string(type), std::move(body_), timings_};
}

void Job::end() {
  const std::lock_guard lock(mutex_);
  has_ended_ = true;
}

// Each step goes to the back of the queue, so that a long document holds up no other request.
void Job::post(void (Job::*step)()) {
  workers_->post([job = shared_from_this(), step] {
    try {
      if (!job->has_ended()) (*job.*step)();
    } catch (...) {
      const std::lock_guard lock(job->mutex_);
      if (!std::exchange(job->has_ended_, true)) job->failure_ = std::current_exception();
      job->ended_.notify_one();
    }
  });
}

bool Job::has_ended() {
  const std::lock_guard lock(mutex_);
  return has_ended_;
}

void Job::prepare() {
  timings_.queue = age_.microseconds();
  unpack(order_);
  options_ = means_.parse(order_.task, order_.parameters);
  format_ = sdk::output_format(options_.choices);
  runtime_options_ = sdk::runtime_options(options_.choices);
  for (Upload& upload : order_.uploads)
    inputs_.emplace_back(upload.name, std::move(upload.content));
  if (std::ranges::none_of(inputs_, sdk::has_pdf_header)) return open();
  workers_ = &means_.pdf_workers;
  post(&Job::open);
}

void Job::open() {
  for (sdk::InputFile& input : inputs_) {
    blaming_the_picture([&] {
      files_.emplace_back(std::move(input), options_.pdf_dpi);
      list_sheets(files_.size() - 1);
    });
  }
  if (has_ended()) return;
  writer_ =
      sdk::make_writer(format_, sdk::json_detail(options_.choices), [this](std::string_view bytes) {
        hold_bytes(order_.memory, bytes.size());
        body_ += bytes;
      });
  for (size_t i = 1; i < std::min(workers_->count(), sheets_.size()); ++i) post(&Job::read_next);
  read_next();
}

// From headers alone, so that what is past a limit is refused before any work.
void Job::list_sheets(size_t file_index) {
  const sdk::PictureFile& file = files_[file_index];
  const ServerLimits& limits = means_.limits;
  if (const auto damage = file.damage()) throw Refusal(kBadPicture, *damage);
  const bool one_page = order_.task == Task::kDrawPage;
  const int first = one_page ? options_.page - 1 : 0;
  const int end = one_page ? options_.page : file.page_count();
  if (end > file.page_count()) {
    refuse(kBadRequest, "{} has no page {}: its last is {}.", file.name(), end, file.page_count());
  }
  if (sheets_.size() + (end - first) > limits.pages) {
    refuse(kTooLarge,
           "{} takes the request past the limit of {} pages. Send it in parts, or start the server "
           "with a larger --max-pages.",
           file.name(), limits.pages);
  }
  for (int index = first; index < end && !has_ended(); ++index) {
    const uint64_t pixels = file.pixel_count(index);
    if (pixels > limits.pixels) {
      refuse(kTooLarge,
             "{}: {} pixels are past the limit of {}. {}, or start the server with a larger "
             "--max-pixels.",
             file.page_name(index), pixels, limits.pixels,
             file.is_pdf() ? "Give a lower dpi" : "Shrink the picture");
    }
    sheets_.push_back({file_index, index, pixels});
  }
}

// One page, or as many single lines as go well into one call.
std::span<Job::Sheet> Job::take_sheets() {
  const size_t most = options_.choices.recognize_only ? kLinesInOneCall : 1;
  const std::lock_guard lock(mutex_);
  const size_t first = taken_;
  for (uint64_t pixels = 0; taken_ < std::min(sheets_.size(), first + most); ++taken_) {
    if ((pixels += sheets_[taken_].pixels) > means_.limits.pixels) break;
  }
  return std::span(sheets_).subspan(first, taken_ - first);
}

void Job::read_next() {
  const std::span<Sheet> sheets = take_sheets();
  if (sheets.empty()) return;
  read(sheets);
  std::unique_lock lock(mutex_);
  for (const Sheet& sheet : sheets) hold_bytes(order_.memory, sheet.rendered.size());
  done_ += sheets.size();
  const bool more = taken_ < sheets_.size();
  const bool last = done_ == sheets_.size() && !has_ended_;
  lock.unlock();
  if (more) post(&Job::read_next);
  if (last) finish();
}

void Job::read(std::span<Sheet> sheets) {
  uint64_t pixels = 0;
  for (const Sheet& sheet : sheets) pixels += sheet.pixels;
  sdk::Share decoded(means_.pixels);
  decoded.wait_to_grow(pixels);
  if (has_ended()) return;

  const sdk::Stopwatch decoding;
  std::vector<sdk::Picture> pictures;
  for (const Sheet& sheet : sheets) {
    pictures.push_back(blaming_the_picture([&] { return files_[sheet.file].decode(sheet.index); }));
  }
  {
    const std::lock_guard lock(mutex_);
    timings_.decode += decoding.microseconds();
  }
  if (order_.task == Task::kDrawPage) {
    sheets[0].rendered = sdk::encode_png(pictures[0].image());
  } else {
    render(sheets, pictures);
  }
}

void Job::render(std::span<Sheet> sheets, const std::vector<sdk::Picture>& pictures) {
  const bool as_lines = options_.choices.recognize_only;
  const Result result = read_pictures(means_.engines, pictures, as_lines, runtime_options_);
  for (uint32_t i = 0; i < sheets.size(); ++i) {
    sdk::Page page = sdk::page_of(files_[sheets[i].file], sheets[i].index, pictures[i]);
    page.file_number = sheets[i].file;
    sdk::add_result(page, format_, result.get(), as_lines ? i + 1 : 0);
    sheets[i].rendered = writer_->render(page);
  }

  const ocrc_statistics& spent = *ocrc_result_statistics(result.get());
  const std::lock_guard lock(mutex_);
  timings_.read += spent.total_us;
  timings_.det += spent.det_us;
  timings_.boxes += spent.boxes_us;
  timings_.rec += spent.rec_us;
}

// No other worker has anything left to do.
void Job::finish() {
  if (order_.task == Task::kDrawPage) {
    body_ = std::move(sheets_[0].rendered);
  } else {
    for (int place = 0; Sheet& sheet : sheets_) {
      const std::string rendered = std::move(sheet.rendered);
      order_.memory.shrink(rendered.size());
      writer_->add(rendered, ++place);
    }
    writer_->finish();
  }
  end();
  ended_.notify_one();
}

}  // namespace ocrc::tools
