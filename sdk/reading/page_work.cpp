#include "sdk/reading/page_work.h"

#include <atomic>
#include <mutex>
#include <set>

#include "sdk/options/read_options.h"
#include "sdk/reading/own_text.h"
#include "sdk/reading/typed_lines.h"
#include "sdk/reading/unread.h"
#include "sdk/support/stopwatch.h"

namespace ocrc::sdk {

Input open_input(const std::filesystem::path& path, std::optional<double> dpi) {
  Input input{.name = path.string()};
  try {
    input.file = blaming_the_picture([&] { return std::make_shared<PictureFile>(path, dpi); });
  } catch (const PageError& error) {
    input.failure = error;
  }
  return input;
}

Result read_images(const Engine& engine, Images images, const ReadChoices& choices) {
  const ocrc_read_options options = runtime_options(choices);
  if (!choices.recognize_only) return engine.read(images[0], options);
  return engine.recognize(images.data(), static_cast<uint32_t>(images.size()), options);
}

void warn_if_short_of_memory(const Outcome& outcome) {
  static std::atomic<bool> has_warned = false;
  if (!outcome.short_of_memory || has_warned.exchange(true)) return;
  progress(
      "warning: the device ran short of memory, so a page was read in smaller tiles, and its boxes "
      "may differ.\n  Close other programs that use the device, or read smaller pages.");
}

void report_unread(const Outcome& outcome) {
  if (outcome.unread.empty()) return;
  progress("{}: {}", outcome.is_mostly_unread ? "error" : "warning", outcome.unread_message);
}

void warn_of_new_scripts(const Outcome& outcome) {
  static std::mutex mutex;
  static std::set<std::string> seen;
  if (outcome.unread.empty()) return;
  const std::lock_guard lock(mutex);
  const size_t count = seen.size();
  for (const UnreadLine& line : outcome.unread) seen.insert(line.tag());
  if (seen.size() > count) progress("warning: {}", outcome.unread_message);
}

PageWork::PageWork(std::shared_ptr<const Recipe> recipe, std::vector<Sheet> sheets)
    : recipe_(std::move(recipe)), sheets_(std::move(sheets)), room_(*recipe_->pixels) {}

void PageWork::make_room(const Sheet& sheet, uint64_t pixels) {
  if (recipe_->admit) recipe_->admit(*sheet.input.file, sheet.index, pixels);
  if (std::exchange(has_room_, true)) return;
  // Room for all at once, or two of these could each wait for what the other holds.
  for (const Sheet& other : std::span(sheets_).subspan(1)) {
    pixels += other.input.file->pixel_count(other.index);
  }
  const Stopwatch waiting;
  room_.wait_to_grow(pixels);
  decode_us_ -= waiting.microseconds();
  WhileWanted::check();
}

void PageWork::decode() {
  if (!sheets_[0].input.file) return images_.push_back(sheets_[0].input.pixels);
  const Stopwatch decoding;
  for (const Sheet& sheet : sheets_) blaming_the_picture([&] { decode(sheet); });
  for (const Picture& picture : pictures_) images_.push_back(picture.image());
  decode_us_ += decoding.microseconds();
}

void PageWork::decode(const Sheet& sheet) {
  const PictureFile& file = *sheet.input.file;
  const Reserve reserve = [&](uint64_t pixels) { make_room(sheet, pixels); };
  const auto load = [&](PdfFile::Parts parts) {
    return file.pdf()->load(parts, sheet.index, file.page_name(sheet.index), reserve);
  };
  if (file.is_pdf() && uses_own_text(recipe_->choices)) {
    PdfPage& page = pdf_page_.emplace(load(PdfFile::kTextAndRest));
    if (page.pix || page.plain) pictures_.push_back(take_picture(page));
    return;
  }
  pictures_.push_back(file.decode(sheet.index, reserve));
  // A searchable PDF must not hold a visible word a second time.
  if (file.is_pdf() && std::ranges::count(recipe_->choices.formats, Format::kPdf) != 0) {
    pdf_page_ = load(PdfFile::kText);
  }
}

void PageWork::read(std::span<Outcome> outcomes) {
  const Sheet& first = sheets_[0];
  const bool alone = sheets_.size() == 1;
  const bool merges = pdf_page_ && uses_own_text(recipe_->choices) &&
                      (images_.empty() || !pdf_page_->typed.lines.empty());
  const auto read_pixels = [&] {
    if (!merges) return recipe_->read(images_, recipe_->choices);
    ReadChoices with_words = recipe_->choices;
    with_words.words = true;
    return images_.empty() ? Result() : recipe_->read(images_, with_words);
  };
  Result result = blaming_the_page(
      alone && first.input.file ? first.input.file->page_name(first.index) : "", read_pixels);
  outcomes[0].decode_us = decode_us_;
  for (uint32_t i = 0; i < sheets_.size(); ++i) {
    Page page = page_of(i);
    Outcome& outcome = outcomes[i];
    if (merges) {
      merge_lines(*pdf_page_, result.get(), recipe_->choices, page);
    } else if (result.get() != nullptr) {
      add_result(page, result.get(), alone ? 0 : i + 1);
    }
    if (result.get() != nullptr) {
      const ocrc_statistics& statistics = *ocrc_result_statistics(result.get());
      outcome.short_of_memory = page.short_of_memory = statistics.short_of_memory != 0;
      outcome.read_us = statistics.total_us;
    }
    outcome.unread = page.unread;
    outcome.unread_message = describe_unread(page);
    if (const Sheet& sheet = sheets_[i]; sheet.input.file && !page.unread.empty()) {
      outcome.unread_message.insert(0, sheet.input.file->page_name(sheet.index) + ": ");
    }
    outcome.is_mostly_unread = is_mostly_unread(page);
    outcome.width = page.width;
    outcome.height = page.height;
    outcome.dpi = page.dpi;
    outcome.turn = page.turn;
    outcome.tree =
        tree_use(recipe_->choices) == TreeUse::kNone ? plain_tree(page) : build_tree(page);
    if (recipe_->render) {
      outcome.rendered = recipe_->render(page, outcome.tree);
    } else {
      outcome.lines = std::move(page.lines);
    }
  }
}

Page PageWork::page_of(size_t place) {
  const Sheet& sheet = sheets_[place];
  const PictureFile* file = sheet.input.file.get();
  Page page = file == nullptr     ? sdk::page_of(images_[place])
              : pictures_.empty() ? source_of(*file, sheet.index)
                                  : sdk::page_of(*file, sheet.index, pictures_[place]);
  page.file = sheet.input.name;
  page.file_number = sheet.input_number;
  page.replaces_hidden_text = recipe_->choices.ocr == kOcrAlways;
  page.is_partial = !recipe_->choices.regions.empty();
  if (!images_.empty()) page.pixels = &images_[place];
  if (!pdf_page_) return page;
  if (!uses_own_text(recipe_->choices)) {
    page.typed_words = visible_words(*pdf_page_);
    return page;
  }
  page.width = pdf_page_->width;
  page.height = pdf_page_->height;
  page.dpi = pdf_page_->dpi;
  const TypedPage& typed = pdf_page_->typed;
  const auto add_marks = [&](ocrc_mark_kind kind, const std::vector<Area>& areas) {
    for (const Area& area : areas) {
      page.marks.push_back(mark_of(kind, in_pixels(area, pdf_page_->dpi)));
    }
  };
  add_marks(OCRC_MARK_RULE, typed.rules);
  add_marks(OCRC_MARK_PICTURE, typed.pictures);
  // Any pixels at hand lack the page's own text.
  if (pictures_.empty() || !typed.lines.empty()) {
    page.draw = [this, &sheet, file] {
      return blaming_the_picture([&] {
        return file->decode(sheet.index, [&](uint64_t pixels) { make_room(sheet, pixels); });
      });
    };
    page.picture = [draw = page.draw, &sheet, file] {
      const Picture whole = draw();
      return sdk::page_of(*file, sheet.index, whole).picture();
    };
  }
  return page;
}

}  // namespace ocrc::sdk
