// Writes an output for each input into a folder, as `ocrc read -o DIR/` does.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/native/bindings.h"
#include "bindings/python/native/engine.h"
#include "sdk/archive/archive.h"
#include "sdk/support/stopwatch.h"

namespace ocrc::python {
namespace {

// Taking the GIL may mean a wait, so Python does not get a turn at every page.
constexpr double kMicrosecondsBetweenTurns = 50'000;

// The files that were read, skipped and failed, the pages that were read, and those mostly unread.
std::tuple<size_t, size_t, size_t, size_t, size_t> write_archive(
    const Engine& engine, const sdk::ReadChoices& choices, size_t threads, const sdk::Paths& inputs,
    const std::filesystem::path& folder, nb::handle on_failure) {
  const auto report = [&](const sdk::ArchiveSource& source, int page, const std::string& message) {
    const nb::gil_scoped_acquire locked;
    on_failure(message_of(sdk::Error(message)), source.argument, source.path, page);
  };
  const auto give_turn = [&, since = sdk::Stopwatch()]() mutable {
    if (since.microseconds() < kMicrosecondsBetweenTurns) return;
    const nb::gil_scoped_acquire locked;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    engine.session();  // fails once the reader is closed
    since = {};
  };
  const std::shared_ptr<const sdk::Session> session = engine.session();
  const Unlocked unlocked;
  sdk::Archive archive(inputs, folder, choices, engine.fingerprint(),
                       {.failure = report, .pause = give_turn});
  sdk::Workers workers(threads, run_unless_ended);
  sdk::PageStream stream(workers,
                         {.read =
                              [&](sdk::Images images, const sdk::ReadChoices& chosen) {
                                return sdk::read_images(session->engine(), images, chosen);
                              },
                          .render = std::bind_front(&sdk::Archive::render, &archive),
                          .choices = choices},
                         {.calls_at_once = 2 * threads, .pages = choices.pages});
  archive.write(stream);
  const auto& [read, skipped, failed, pages, mostly_unread] = archive.tally();
  return {read, skipped, failed, pages, mostly_unread};
}

}  // namespace

void add_archives(nb::module_& module) {
  module.def("names_folder", sdk::names_folder);
  module.def("write_archive", write_archive);
}

}  // namespace ocrc::python
