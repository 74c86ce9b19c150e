#include <memory>

#include "sdk/archive/archive.h"
#include "sdk/inputs/folders.h"
#include "sdk/options/read_options.h"
#include "sdk/reading/output.h"
#include "sdk/reading/page_stream.h"
#include "sdk/reading/progress.h"
#include "sdk/reading/reader.h"
#include "tools/commands/commands.h"

namespace ocrc::tools {
namespace {

// The workers have stopped when it returns.
void with_stream(const ReadArguments& arguments, const sdk::ReadChoices& choices,
                 decltype(sdk::Recipe::render) render,
                 const std::function<void(sdk::PageStream&)>& use) {
  // Made only with a picture in hand, so that a wrong path costs no download; and on this thread,
  // since a driver may tie state to the thread that started it.
  std::unique_ptr<sdk::Session> session;
  const auto prepare = [&] {
    session = sdk::open_reader(arguments.session, arguments.model, arguments.verbose);
  };
  const auto read = [&](sdk::Images images, const sdk::ReadChoices& chosen) {
    return sdk::read_images(session->engine(), images, chosen);
  };
  sdk::Workers workers(sdk::reading_threads(1, arguments.session.cpu_threads));
  sdk::PageStream stream(
      workers, {.read = read, .render = std::move(render), .choices = choices},
      {.calls_at_once = 2 * workers.count(), .pages = choices.pages, .prepare = prepare});
  use(stream);
}

void write_document(const ReadArguments& arguments, const sdk::ReadChoices& choices) {
  const std::vector<std::filesystem::path> files = sdk::expand_folders(arguments.paths);
  sdk::refuse_to_overwrite(arguments.output, files);
  sdk::refuse_to_overwrite(arguments.output, {arguments.session.plan});
  sdk::Output output(choices, arguments.output);
  bool is_any_unread = false;

  const auto write = [&](sdk::PageStream& stream) {
    sdk::Progress progress(arguments.quiet ? nullptr : stderr);
    for (auto file = files.begin(); !stream.has_ended();) {
      if (const std::optional<sdk::Outcome> outcome = stream.next()) {
        progress.hide();
        output.add(*outcome);
        sdk::warn_if_short_of_memory(*outcome);
        sdk::report_unread(*outcome);
        is_any_unread = is_any_unread || outcome->is_mostly_unread;
        if (outcome->failure) {
          sdk::report_error(outcome->failure->what());
        } else {
          progress.show({outcome->input + 1, files.size(), outcome->page, outcome->page_count});
        }
      } else if (stream.wants_input()) {
        file == files.end() ? stream.close() : stream.add(sdk::open_input(*file++, choices.dpi));
      }
    }
  };
  with_stream(arguments, choices, std::bind_front(&sdk::Output::render, &output), write);
  output.finish();
  if (output.failures() > 0 || is_any_unread) throw sdk::AlreadyReported();
}

std::string counted(size_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void write_archive(const ReadArguments& arguments, const sdk::ReadChoices& choices) {
  sdk::Progress progress(arguments.quiet ? nullptr : stderr);
  const auto report = [](const sdk::ArchiveSource& /*source*/, int /*page*/,
                         const std::string& message) { sdk::report_error(message.c_str()); };
  sdk::Archive archive(arguments.paths, arguments.output, choices,
                       sdk::reader_fingerprint(arguments.session.plan, arguments.model),
                       {.failure = report, .progress = &progress, .warns = true});
  with_stream(arguments, choices, std::bind_front(&sdk::Archive::render, &archive),
              std::bind_front(&sdk::Archive::write, &archive));
  progress.hide();
  const sdk::Tally& tally = archive.tally();
  const bool is_faulty = tally.failed > 0 || tally.mostly_unread > 0;
  if (!arguments.quiet || is_faulty) {
    sdk::progress(
        "{} read ({}{}), {} skipped, {} failed.", counted(tally.read, "file"),
        counted(tally.pages, "page"),
        tally.mostly_unread > 0 ? std::format(", {} mostly unread", tally.mostly_unread) : "",
        tally.skipped, tally.failed);
  }
  if (is_faulty) throw sdk::AlreadyReported();
}

}  // namespace

void read_command(const ReadArguments& arguments) {
  sdk::ReadChoices choices = arguments.choices;
  sdk::settle_format(choices, arguments.output, sdk::FrontEnd::kCommandLine);
  (sdk::names_folder(arguments.output) ? write_archive : write_document)(arguments, choices);
}

}  // namespace ocrc::tools
