// The outcomes of a stream, written as one document.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "sdk/outputs/destination.h"
#include "sdk/reading/page_work.h"

namespace ocrc::sdk {

// Saves the figures of doc.md in doc.figures/. A figure is named by its content, so that none ever
// takes the place of another. `announce` is told each file before it is made.
FigureStore figures_beside(
    const std::filesystem::path& document,
    const std::function<void(const std::filesystem::path& file)>& announce = {});

// The choices have been through settle_format().
class Output {
 public:
  // Without a store, figures that are wanted are kept within the document.
  Output(const ReadChoices& choices, Sink sink, const FigureStore& store = {});
  // To a Destination.
  Output(const ReadChoices& choices, const std::filesystem::path& file);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;

  // For a Recipe.
  std::string render(const Page& page, const PageTree& tree) const;
  // In order. A failure keeps its page number, and in a PDF its page.
  void add(const Outcome& outcome);
  // Without a page, writes nothing. After a failure, replaces no file.
  void finish();

  int pages() const { return pages_; }
  int failures() const { return failures_; }

 private:
  const Format format_;
  std::optional<Destination> destination_;
  std::unique_ptr<Writer> writer_;
  int pages_ = 0;
  int failures_ = 0;
};

}  // namespace ocrc::sdk
