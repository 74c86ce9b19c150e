#include "tools/server/job.h"

#include <algorithm>
#include <future>

#include "sdk/outputs/png_encoder.h"
#include "tools/server/parameters.h"
#include "tools/server/unpack.h"

namespace ocrc::tools {
namespace {

constexpr size_t kLinesInOneCall = 64;

[[noreturn]] void refuse_page(const sdk::PageError& error) {
  if (error.status() == OCRC_FILE_ERROR) throw Refusal(kBadPicture, error.what());
  if (error.status() == OCRC_INVALID_ARGUMENT) throw Refusal(kBadRequest, error.what());
  if (error.status() == OCRC_TOO_LARGE) throw Refusal(kTooLarge, error.what());
  if (error.status() == OCRC_OUT_OF_MEMORY) throw Refusal(kOutOfMemory, error.what());
  // The message names the client's file, so it stays out of the log.
  sdk::report_error(std::format("a page failed with ocrc_status {}; its answer says why.",
                                static_cast<int>(error.status()))
                        .c_str());
  throw Refusal(kServerFault, error.what());
}

}  // namespace

Answer Job::run(const Patience& patience) try {
  const auto open_pictures = [this] {
    prepare();
    if (workers_ != &means_.pdf_workers) open();
  };
  is_quick_to_open() ? open_pictures() : on_worker(patience, open_pictures);
  if (workers_ == &means_.pdf_workers) on_worker(patience, [this] { open(); });
  if (order_.task == Task::kDrawPage) {
    on_worker(patience, [this] { draw_page(); });
  } else {
    read_pages(patience);
  }
  return {std::move(order_.memory), media_type(), std::move(body_), timings_, unread_lines_};
} catch (const sdk::PageError& error) {
  refuse_page(error);
} catch (const sdk::RefusedInput& error) {
  throw Refusal(kBadPicture, error.what());
}

void Job::on_worker(const Patience& patience, std::function<void()> step) {
  const auto task = std::make_shared<std::packaged_task<void()>>(
      [this, step = std::move(step), posted = sdk::Stopwatch()] {
        timings_.queue += posted.microseconds();
        const sdk::WhileWanted wanted([this] { return !given_up_; });
        step();
      });
  std::future<void> done = task->get_future();
  workers_->post([job = shared_from_this(), task] {
    if (!job->given_up_) (*task)();
  });
  try {
    while (done.wait_for(patience()) != std::future_status::ready) {
    }
  } catch (...) {
    given_up_ = true;
    throw;
  }
  done.get();
}

// Then handing it to a worker and back would take longer than the work.
bool Job::is_quick_to_open() const {
  return !order_.parse_body && order_.uploads.size() == 1 &&
         order_.uploads[0].content.size() <= kMebibyte;
}

void Job::prepare() {
  unpack(order_);
  choices_ = choices_from(order_.task, order_.parameters);
  for (Upload& upload : order_.uploads) {
    uploads_.emplace_back(upload.name, std::move(upload.content));
  }
  if (std::ranges::any_of(uploads_, sdk::has_pdf_header)) workers_ = &means_.pdf_workers;
}

void Job::open() {
  for (sdk::InputFile& upload : uploads_) {
    if (given_up_) return;
    sdk::blaming_the_picture([&] {
      const auto file = std::make_shared<sdk::PictureFile>(std::move(upload), choices_.dpi);
      check_pages(*file);
      inputs_.push_back({file->name(), file});
    });
  }
}

// From headers alone, so that what is past a limit is refused before any work. A PDF's page has no
// header: it is admitted when it has been parsed, before it is drawn.
void Job::check_pages(const sdk::PictureFile& file) {
  if (const auto damage = file.damage()) throw Refusal(kBadPicture, *damage);
  const bool one_page = order_.task == Task::kDrawPage;
  const int end = one_page ? static_cast<int>(choices_.page.value_or(1)) : file.page_count();
  const int first = one_page ? end - 1 : 0;
  if (end > file.page_count()) {
    refuse(kBadRequest, "{} has no page {}: its last is {}.", file.name(), end, file.page_count());
  }
  if (const auto fault = choices_.pages.fault_for(file.name(), end)) {
    throw Refusal(kBadRequest, *fault);
  }
  page_count_ += choices_.pages.count_in(end) - first;
  if (page_count_ > means_.limits.pages) {
    refuse(kTooLarge,
           "{} takes the request past the limit of {} pages. Send it in parts, or start the server "
           "with a larger --max-pages.",
           file.name(), means_.limits.pages);
  }
  for (int index = first; index < end && !file.is_pdf() && !given_up_; ++index) {
    if (choices_.pages.first_from(index) == index) admit(file, index, file.pixel_count(index));
  }
}

void Job::admit(const sdk::PictureFile& file, int index, uint64_t pixels) const {
  if (pixels <= means_.limits.pixels) return;
  refuse(kTooLarge,
         "{}: {} pixels are past the limit of {}. {}, or start the server with a larger "
         "--max-pixels.",
         file.page_name(index), pixels, means_.limits.pixels,
         file.is_pdf() ? "Give a lower dpi" : "Shrink the picture");
}

sdk::Recipe Job::recipe() {
  const auto render = [this](const sdk::Page& page, const sdk::PageTree& tree) {
    std::string rendered = output_->render(page, tree);
    hold(rendered.size());
    return rendered;
  };
  return {.read = std::bind_front(&Job::read, shared_from_this()),
          .render = render,
          .choices = choices_,
          .admit = std::bind_front(&Job::admit, this),
          .pixels = means_.pixels};
}

Result Job::read(sdk::Images images, const sdk::ReadChoices& choices) {
  Result result = means_.engines.run(images.size(), [&](const Engine& engine) {
    return sdk::read_images(engine, images, choices);
  });
  const ocrc_statistics& spent = *ocrc_result_statistics(result.get());
  const std::lock_guard lock(mutex_);
  timings_.read += spent.total_us;
  timings_.det += spent.det_us;
  timings_.boxes += spent.boxes_us;
  timings_.rec += spent.rec_us;
  return result;
}

void Job::read_pages(const Patience& patience) {
  output_ = std::make_unique<sdk::Output>(choices_, sdk::Sink([this](std::string_view bytes) {
                                            hold(bytes.size());
                                            body_ += bytes;
                                          }));
  // One call more than there are workers keeps them busy, and holds up no other request for long.
  // PDFs have more workers than that, so that one with slow pages leaves some for the others.
  sdk::PageStream stream(*workers_, recipe(),
                         {.calls_at_once = means_.workers.count() + 1,
                          .lines_in_call = choices_.recognize_only ? kLinesInOneCall : 1,
                          .pixels_in_call = means_.limits.pixels,
                          .all_or_nothing = true,
                          .pages = choices_.pages});
  for (const sdk::Input& input : inputs_) stream.add(input);
  stream.close();
  while (!stream.has_ended()) {
    const std::optional<sdk::Outcome> outcome = stream.next(patience());
    if (!outcome) continue;
    if (output_->pages() == 0) timings_.queue += outcome->queue_us;
    timings_.decode += outcome->decode_us;
    {
      const std::lock_guard lock(mutex_);
      order_.memory.shrink(outcome->rendered.size());
    }
    output_->add(*outcome);
    unread_lines_ += outcome->unread.size();
    sdk::warn_if_short_of_memory(*outcome);
  }
  const auto finish = [this] { output_->finish(); };
  choices_.format() == sdk::Format::kPdf ? on_worker(patience, finish) : finish();
}

void Job::draw_page() {
  const sdk::Stopwatch decoding;
  choices_.ocr = sdk::kOcrAlways;  // so that all of the page becomes pixels
  sdk::PageWork work(
      std::make_shared<sdk::Recipe>(recipe()),
      {{.input = inputs_[0], .index = static_cast<int>(choices_.page.value_or(1)) - 1}});
  work.decode();
  timings_.decode = decoding.microseconds();
  body_ = sdk::encode_png(work.images()[0]);
  hold(body_.size());
}

void Job::hold(uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  hold_bytes(order_.memory, bytes);
}

std::string Job::media_type() const {
  if (order_.task == Task::kDrawPage) return "image/png";
  const sdk::Format format = choices_.format();
  if (format == sdk::Format::kJson && page_count_ > 1) return "application/x-ndjson";
  return std::string(sdk::facts_of(format).media_type);
}

}  // namespace ocrc::tools
