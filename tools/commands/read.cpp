#include <algorithm>
#include <memory>
#include <thread>

#include "tools/commands/commands.h"
#include "tools/engine/plan_cache.h"
#include "tools/pictures/folders.h"
#include "tools/reading/page_batch.h"

namespace ocrc::tools {
namespace {

// Enough to keep a GPU fed, even from few cores: a thread spends much of its time waiting for it.
constexpr unsigned kMinThreads = 4;

std::unique_ptr<Session> open_reader(const ReadArguments& arguments) {
  SessionOptions options = arguments.session;
  options.maker = named_model(arguments.model);
  try {
    auto session = std::make_unique<Session>(options);
    if (engine_info(session->engine()).reads_text == 0) {
      fail(
          "{} holds a single network, not an OCR set.\n"
          "  Run it with `ocrc run`, or compile a set with --det and --rec.",
          options.plan.string());
    }
    for (const ocrc_variant_info& variant : variants_of(session->engine())) {
      if (arguments.verbose) note("variant {}: {}", variant.name, variant.reason);
    }
    return session;
  } catch (const Error& error) {
    throw FatalError(error.what());
  }
}

Result read_picture(ocrc_engine* engine, const ocrc_image& image, const std::string& name) {
  try {
    return make<Result>(ocrc_read, engine, &image, nullptr);
  } catch (const RuntimeError& error) {
    if (ends_engines(error)) {
      throw FatalError(std::format("{}: {}", name, error.what()));
    }
    fail("{}: {}", name, error.what());
  }
}

}  // namespace

void read_command(const ReadArguments& arguments) {
  // Made only with a picture in hand, so that a wrong path costs no download; and on this thread,
  // since a driver may tie state to the thread that started it.
  std::unique_ptr<Session> session;
  const auto prepare = [&] { session = open_reader(arguments); };
  const auto process = [&](const PictureFile& file, int page, const Picture& picture) {
    const ocrc_image& image = picture.image();
    const Result result = read_picture(session->engine(), image, file.page_name(page));
    return format_page({file.name(), page + 1, image.width, image.height, result.get()},
                       arguments.format);
  };
  bool all_read = true;
  const auto report_failure = [&](const std::string& message) {
    report_error(message.c_str());
    all_read = false;
  };
  process_pages(expand_folders(arguments.paths),
                {.max_threads = std::max(kMinThreads, std::thread::hardware_concurrency()),
                 .pdf_dpi = arguments.pdf_dpi,
                 .progress = arguments.quiet ? nullptr : stderr},
                {process, print, report_failure, prepare});
  if (!all_read) throw AlreadyReported();
}

}  // namespace ocrc::tools
