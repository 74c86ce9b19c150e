// The work on a page of a stream: it is decoded, read and rendered.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "sdk/document/tree.h"
#include "sdk/inputs/wanted.h"
#include "sdk/options/read_choices.h"
#include "sdk/reading/page_error.h"
#include "sdk/support/budget.h"

namespace ocrc::sdk {

// A file; or else pixels; or else the reason why there are none.
struct Input {
  std::string name;  // as the output shows it
  std::shared_ptr<const PictureFile> file;
  // The caller keeps them until their outcome has come, or the workers have stopped. Only grey and
  // RGBA can be rendered in a format that shows the picture.
  ocrc_image pixels{};
  std::optional<PageError> failure;
};

// A file that cannot be opened gives a failure.
Input open_input(const std::filesystem::path& path, std::optional<double> dpi);

// A page that is yet to be read.
struct Sheet {
  Input input;
  size_t input_number = 0;  // in its stream, from 0
  int index = 0;            // in its input, from 0
};

struct Outcome {
  size_t input = 0;  // its number in the stream, from 0
  int page = 0;      // in that input, from 1; 0 for a failure of the whole input
  int page_count = 1;
  bool ends_input = false;  // it is that input's last
  std::optional<PageError> failure;
  Input source;  // of a PDF's page that failed, so that it can still be copied
  uint32_t width = 0;
  uint32_t height = 0;
  std::optional<Resolution> dpi;
  std::string rendered;
  PageTree tree;
  std::vector<Line> lines;  // if the recipe renders nothing
  std::vector<UnreadLine> unread;
  std::string unread_message;  // with the page's name; empty if no line is unread
  bool is_mostly_unread = false;
  bool short_of_memory = false;
  double read_us = 0;  // in the runtime
  uint32_t turn = 0;
  double queue_us = 0;
  double decode_us = 0;
};

using Images = std::span<const ocrc_image>;

// One page; or, with `recognize_only`, any number of single lines.
Result read_images(const Engine& engine, Images images, const ReadChoices& choices);

// Says so once in a process, on standard error.
void warn_if_short_of_memory(const Outcome& outcome);

// On standard error: an error for a page that is mostly unread, else a warning.
void report_unread(const Outcome& outcome);
// For a caller who is also given the lines: a warning, but only for each script's first in a
// process.
void warn_of_new_scripts(const Outcome& outcome);

// How the pages of a stream are read. Its functions are called from many threads at once.
struct Recipe {
  std::function<Result(Images images, const ReadChoices& choices)> read;
  std::function<std::string(const Page& page, const PageTree& tree)> render;  // may be empty
  ReadChoices choices;
  // May be empty. May refuse a page, by throwing, before its pixels are allocated.
  std::function<void(const PictureFile& file, int index, uint64_t pixels)> admit;
  // For all that is decoded at one time.
  std::shared_ptr<Budget> pixels = std::make_shared<Budget>(OCRC_MAX_PIXELS);
};

// Sheets that go to the runtime in one call. Several must all be from picture files, not PDFs.
class PageWork {
 public:
  PageWork(std::shared_ptr<const Recipe> recipe, std::vector<Sheet> sheets);

  // Waits for room, and for a PDF's worker. Either wait may end with WhileWanted::Unwanted.
  void decode();
  // Empty after decode() if a PDF's own text is all that its page shows.
  Images images() const { return images_; }

  // After decode(). Fills in an outcome for each sheet.
  void read(std::span<Outcome> outcomes);

 private:
  void make_room(const Sheet& sheet, uint64_t pixels);
  void decode(const Sheet& sheet);
  Page page_of(size_t place);

  const std::shared_ptr<const Recipe> recipe_;
  const std::vector<Sheet> sheets_;
  Share room_;
  bool has_room_ = false;
  std::optional<PdfPage> pdf_page_;  // but for its pixels
  std::vector<Picture> pictures_;
  std::vector<ocrc_image> images_;
  double decode_us_ = 0;
};

}  // namespace ocrc::sdk
