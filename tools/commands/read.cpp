#include <memory>

#include "sdk/inputs/folders.h"
#include "sdk/outputs/destination.h"
#include "sdk/reading/page_batch.h"
#include "sdk/reading/reader.h"
#include "tools/commands/commands.h"

namespace ocrc::tools {
namespace {

Result read_picture(const Engine& engine, const ocrc_image& image, const ocrc_read_options& options,
                    bool as_one_line, const std::string& name) {
  try {
    return as_one_line ? engine.recognize(&image, 1, options) : engine.read(image, options);
  } catch (const sdk::RuntimeError& error) {
    // The pictures are valid, so this is an option's fault, and every page would repeat it.
    if (error.status() == OCRC_INVALID_ARGUMENT) throw sdk::FatalError(error.what());
    if (sdk::ends_engines(error)) {
      throw sdk::FatalError(std::format("{}: {}", name, error.what()));
    }
    sdk::fail("{}: {}", name, error.what());
  }
}

}  // namespace

void read_command(const ReadArguments& arguments) {
  const sdk::ReadChoices& choices = arguments.choices;
  const sdk::Format format = sdk::output_format(choices);
  const ocrc_read_options options = sdk::runtime_options(choices);
  const std::vector<std::filesystem::path> files = sdk::expand_folders(arguments.paths);

  sdk::refuse_to_overwrite(choices.output, files);
  sdk::refuse_to_overwrite(choices.output, {arguments.session.plan});
  sdk::Destination destination(choices.output);
  if (format == sdk::Format::kPdf && destination.is_terminal()) {
    throw sdk::UsageError("a PDF is not written to a terminal: give -o FILE.pdf, or redirect it");
  }
  const auto writer = sdk::make_writer(format, sdk::json_detail(choices),
                                       [&](std::string_view bytes) { destination.write(bytes); });

  // Made only with a picture in hand, so that a wrong path costs no download; and on this thread,
  // since a driver may tie state to the thread that started it.
  std::unique_ptr<sdk::Session> session;
  const auto prepare = [&] {
    try {
      session = sdk::open_reader(arguments.session, arguments.model, arguments.verbose);
    } catch (const sdk::Error& error) {
      throw sdk::FatalError(error.what());
    }
  };
  const auto process = [&](const sdk::PictureFile& file, int index, const sdk::Picture& picture) {
    const Result result = read_picture(session->engine(), picture.image(), options,
                                       choices.recognize_only, file.page_name(index));
    sdk::Page page = sdk::page_of(file, index, picture);
    sdk::add_result(page, format, result.get());
    return writer->render(page);
  };
  int pages = 0;
  int failures = 0;
  const auto deliver = [&](const std::string& rendered) {
    writer->add(rendered, ++pages + failures);
  };
  const auto report_failure = [&](const std::string& message) {
    sdk::report_error(message.c_str());
    ++failures;
  };
  sdk::process_pages(files,
                     {.max_threads = sdk::reading_threads(1),
                      .pdf_dpi = arguments.pdf_dpi,
                      .progress = arguments.quiet ? nullptr : stderr},
                     {process, deliver, report_failure, prepare});
  if (pages > 0) {
    writer->finish();
    destination.commit(failures == 0);
  }
  if (failures > 0) throw sdk::AlreadyReported();
}

}  // namespace ocrc::tools
