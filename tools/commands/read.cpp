#include <memory>

#include "tools/commands/commands.h"
#include "tools/commands/reader.h"
#include "tools/outputs/destination.h"
#include "tools/pictures/folders.h"
#include "tools/reading/page_batch.h"

namespace ocrc::tools {
namespace {

Result read_picture(const Engine& engine, const ocrc_image& image, const ocrc_read_options& options,
                    bool as_one_line, const std::string& name) {
  try {
    return as_one_line ? engine.recognize(&image, 1, options) : engine.read(image, options);
  } catch (const RuntimeError& error) {
    // The pictures are valid, so this is an option's fault, and every page would repeat it.
    if (error.status() == OCRC_INVALID_ARGUMENT) throw FatalError(error.what());
    if (ends_engines(error)) {
      throw FatalError(std::format("{}: {}", name, error.what()));
    }
    fail("{}: {}", name, error.what());
  }
}

}  // namespace

void read_command(const ReadArguments& arguments) {
  const ReadChoices& choices = arguments.choices;
  const Format format = output_format(choices);
  const ocrc_read_options options = runtime_options(choices);
  const std::vector<std::filesystem::path> files = expand_folders(arguments.paths);

  refuse_to_overwrite(choices.output, files);
  refuse_to_overwrite(choices.output, {arguments.session.plan});
  Destination destination(choices.output);
  if (format == Format::kPdf && destination.is_terminal()) {
    throw UsageError("a PDF is not written to a terminal: give -o FILE.pdf, or redirect it");
  }
  const auto writer = make_writer(format, json_detail(choices),
                                  [&](std::string_view bytes) { destination.write(bytes); });

  // Made only with a picture in hand, so that a wrong path costs no download; and on this thread,
  // since a driver may tie state to the thread that started it.
  std::unique_ptr<Session> session;
  const auto prepare = [&] {
    try {
      session = open_reader(arguments.session, arguments.model, arguments.verbose);
    } catch (const Error& error) {
      throw FatalError(error.what());
    }
  };
  const auto process = [&](const PictureFile& file, int index, const Picture& picture) {
    const Result result = read_picture(session->engine(), picture.image(), options,
                                       choices.recognize_only, file.page_name(index));
    Page page = page_of(file, index, picture);
    add_result(page, format, result.get());
    return writer->render(page);
  };
  int pages = 0;
  int failures = 0;
  const auto deliver = [&](const std::string& rendered) {
    writer->add(rendered, ++pages + failures);
  };
  const auto report_failure = [&](const std::string& message) {
    report_error(message.c_str());
    ++failures;
  };
  process_pages(files,
                {.max_threads = reading_threads(1),
                 .pdf_dpi = arguments.pdf_dpi,
                 .progress = arguments.quiet ? nullptr : stderr},
                {process, deliver, report_failure, prepare});
  if (pages > 0) {
    writer->finish();
    destination.commit(failures == 0);
  }
  if (failures > 0) throw AlreadyReported();
}

}  // namespace ocrc::tools
