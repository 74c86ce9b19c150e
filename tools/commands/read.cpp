#include <memory>

#include "sdk/inputs/folders.h"
#include "sdk/options/read_options.h"
#include "sdk/reading/output.h"
#include "sdk/reading/page_stream.h"
#include "sdk/reading/progress.h"
#include "sdk/reading/reader.h"
#include "tools/commands/commands.h"

namespace ocrc::tools {

void read_command(const ReadArguments& arguments) {
  sdk::ReadChoices choices = arguments.choices;
  sdk::settle_format(choices, arguments.output, sdk::FrontEnd::kCommandLine);
  const std::vector<std::filesystem::path> files = sdk::expand_folders(arguments.paths);
  sdk::refuse_to_overwrite(arguments.output, files);
  sdk::refuse_to_overwrite(arguments.output, {arguments.session.plan});
  sdk::Output output(choices, arguments.output);

  // Made only with a picture in hand, so that a wrong path costs no download; and on this thread,
  // since a driver may tie state to the thread that started it.
  std::unique_ptr<sdk::Session> session;
  const auto prepare = [&] {
    session = sdk::open_reader(arguments.session, arguments.model, arguments.verbose);
  };
  const auto read = [&](sdk::Images images) {
    return sdk::read_images(session->engine(), images, choices);
  };
  sdk::Workers workers(sdk::reading_threads(1));
  sdk::PageStream stream(
      workers, {.read = read, .render = std::bind_front(&sdk::Output::render, &output)},
      {.calls_at_once = 2 * workers.count(), .pages = choices.pages, .prepare = prepare});

  sdk::Progress progress(arguments.quiet ? nullptr : stderr);
  for (auto file = files.begin(); !stream.has_ended();) {
    if (const std::optional<sdk::Outcome> outcome = stream.next()) {
      progress.hide();
      output.add(*outcome);
      if (outcome->failure) {
        sdk::report_error(outcome->failure->what());
      } else {
        progress.show({outcome->input + 1, files.size(), outcome->page, outcome->page_count});
      }
    } else if (stream.wants_input()) {
      file == files.end() ? stream.close() : stream.add(sdk::open_input(*file++, choices.dpi));
    }
  }
  progress.hide();
  output.finish();
  if (output.failures() > 0) throw sdk::AlreadyReported();
}

}  // namespace ocrc::tools
