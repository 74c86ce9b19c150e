// The stream of pages, which ../ocrc/_stream.py feeds. Its workers never need the GIL.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>
#include <unistd.h>

#include "bindings/python/native/engine.h"
#include "bindings/python/native/image.h"
#include "bindings/python/native/reading.h"
#include "sdk/reading/output.h"
#include "sdk/reading/page_stream.h"

namespace ocrc::python {
namespace {

using namespace nb::literals;
using std::filesystem::path;

// Python then gets a turn, to notice Ctrl-C.
constexpr sdk::PageStream::Seconds kLongestWait{0.1};

// `to` is None, a path, or a function that takes bytes and outlives the output.
std::unique_ptr<sdk::Output> output_to(nb::handle to, const sdk::ReadChoices& choices) {
  if (to.is_none()) return nullptr;
  if (nb::isinstance<nb::str>(to)) {
    const auto file = nb::cast<path>(to);
    const Unlocked unlocked;  // a named pipe waits for its reader
    return std::make_unique<sdk::Output>(choices, file);
  }
  return std::make_unique<sdk::Output>(choices, sdk::Sink([to](std::string_view bytes) {
                                         const nb::gil_scoped_acquire locked;
                                         to(nb::bytes(bytes.data(), bytes.size()));
                                       }));
}

struct Running {
  Running(const Engine& engine, sdk::ReadChoices given, size_t threads, nb::handle to)
      : session(engine.session()),
        choices(std::move(given)),
        output(output_to(to, choices)),
        workers(threads, run_unless_ended),
        pages(workers, recipe(),
              {.calls_at_once = 2 * threads, .calls_ahead = 2 * threads, .pages = choices.pages}) {}

  sdk::Recipe recipe() const {
    sdk::Recipe made{.read =
                         [this](sdk::Images images, const sdk::ReadChoices& chosen) {
                           return sdk::read_images(session->engine(), images, chosen);
                         },
                     .choices = choices};
    if (output) made.render = std::bind_front(&sdk::Output::render, output.get());
    return made;
  }

  const std::shared_ptr<const sdk::Session> session;
  const sdk::ReadChoices choices;
  const std::unique_ptr<sdk::Output> output;
  sdk::Workers workers;
  sdk::PageStream pages;
};

class Stream {
 public:
  Stream(const Engine& engine, const sdk::ReadChoices& choices, size_t threads, nb::handle to)
      : engine_(engine),
        running_(new Running(engine, choices, threads, to), [process = getpid()](Running* running) {
          if (process == getpid()) delete running;  // a fork has no workers to wait for
        }) {}

  sdk::PageStream& pages() const { return running_->pages; }

  // None; or the input's number, the page's or 0, and a Reading, a failure's message or None.
  nb::object next() const {
    engine_.session();  // fails once the reader is closed, or in a fork
    std::optional<sdk::Outcome> outcome;
    std::optional<Reading> reading;
    size_t input = 0;
    int page = 0;
    {
      const Unlocked unlocked;
      outcome = pages().next(kLongestWait);
      if (outcome) std::tie(input, page) = std::pair(outcome->input, outcome->page);
      if (outcome && running_->output) {
        running_->output->add(*outcome);
        sdk::warn_of_new_scripts(*outcome);
      } else if (outcome && !outcome->failure) {
        reading = reading_of(std::move(*outcome), running_->choices);
      }
    }
    if (reading) return nb::make_tuple(input, page, std::move(*reading));
    if (!outcome) return nb::none();
    return nb::make_tuple(input, page,
                          outcome->failure ? message_of(*outcome->failure) : nb::none());
  }

  void finish() const { running_->output->finish(); }
  // Waits for the pages that are being read. Unfinished output is removed.
  void stop() { running_.reset(); }

 private:
  const Engine& engine_;
  std::shared_ptr<Running> running_;
};

void add_file(const Stream& stream, const File& file, const path& name) {
  stream.pages().add({.name = name, .file = file.opened});
}

void add_image(const Stream& stream, const Image& image, const path& name) {
  stream.pages().add({.name = name, .pixels = image.pixels});
}

void add_failure(const Stream& stream, const std::string& message) {
  stream.pages().add({.failure = sdk::PageError(OCRC_FILE_ERROR, message)});
}

}  // namespace

void add_streams(nb::module_& module) {
  nb::class_<Stream>(module, "Stream")
      .def(nb::init<const Engine&, const sdk::ReadChoices&, size_t, nb::handle>(), "engine"_a,
           "choices"_a, "threads"_a, "to"_a.none(), nb::keep_alive<1, 2>())
      .def_prop_ro("wants_input", [](const Stream& self) { return self.pages().wants_input(); })
      .def_prop_ro("has_ended", [](const Stream& self) { return self.pages().has_ended(); })
      .def("add", add_file)
      .def("add", add_image)
      .def("add_failure", add_failure)
      .def("close", [](const Stream& self) { self.pages().close(); })
      .def("next", &Stream::next)
      .def("finish", &Stream::finish, WithoutGil())
      .def("stop", &Stream::stop, WithoutGil());
}

}  // namespace ocrc::python
