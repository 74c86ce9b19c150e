// A searchable PDF. One PDF is written again with text added; anything else is joined into a new
// file, in which a picture becomes a page.
#include <deque>
#include <map>
#include <mutex>

#include "sdk/outputs/pdf/added_text.h"
#include "sdk/outputs/pdf/file_output.h"
#include "sdk/outputs/pdf/hidden_text.h"
#include "sdk/outputs/pdf/joined_pdf.h"
#include "sdk/outputs/pdf/module.h"
#include "sdk/outputs/pdf/picture_page.h"
#include "sdk/outputs/pdf/single_page.h"
#include "sdk/outputs/pdf/source_pdf.h"
#include "sdk/outputs/unicode.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

struct InputFacts {
  std::string name;  // for messages
  std::optional<SourcePdf> pdf;
};

struct ReadPage {
  const InputFacts* input;
  std::optional<PicturePage> picture;  // or else it is this page of the input's PDF:
  size_t index = 0;
  bool alone = false;
  bool replaces_hidden_text = false;
  AddedText text;
};

using Fonts = std::map<char32_t, Object>;  // by plane
using ReadPages = std::span<const ReadPage* const>;

[[noreturn]] void refuse_as_damaged(const std::string& name) {
  throw RefusedInput(
      std::format("{}: the PDF is too damaged to have text added without loss.\n"
                  "  Write another format, or repair it first: qpdf FILE REPAIRED.pdf",
                  name));
}

void refuse_if_signed(const InputFacts& input) {
  if (!input.pdf->is_signed) return;
  throw RefusedInput(
      std::format("{}: the PDF is signed, and any change to its pages would break the signature.\n"
                  "  Write another format, or an unsigned copy: "
                  "qpdf --remove-restrictions FILE - | ocrc read - -o OUT.pdf",
                  input.name));
}

void refuse_to_join(const InputFacts& input) {
  if (!input.pdf) return;
  const char* lost = input.pdf->is_signed   ? "signature"
                     : input.pdf->encrypted ? "encryption"
                     : input.pdf->xfa_form  ? "XFA form"
                                            : nullptr;
  if (lost == nullptr) return;
  throw RefusedInput(
      std::format("{}: the PDF would lose its {} if it were joined with other files.\n"
                  "  Write a PDF for each input, as -o DIR/ does.",
                  input.name, lost));
}

class PdfWriter : public Writer {
 public:
  explicit PdfWriter(Sink sink) : sink_(std::move(sink)) {}

  // Gives the page's index in `rendered_`.
  std::string render(const Page& page, const PageTree& /*tree*/) override {
    ReadPage read{.input = &input_of(page)};
    UsedBlocks used;
    const std::optional<SourcePdf>& source = read.input->pdf;
    read.index = page.number - 1;
    read.alone = page.alone;
    if (source) {
      if (read.index >= source->pages.size()) refuse_as_damaged(read.input->name);
      const auto& [frame, earlier] = source->pages[read.index];
      if (!earlier || (page.replaces_hidden_text && earlier != layer_digest(page))) {
        const LayerSettings settings{frame, source->font_prefix, 0, source->tagged};
        read.text = AddedText(page, settings, spool_, used);
        read.replaces_hidden_text = page.replaces_hidden_text;
      }
      if (!read.text.is_empty()) refuse_if_signed(*read.input);  // now, and not after hours
    } else {
      const QPDFMatrix frame = read.picture.emplace(page, spool_).displayed_to_page();
      read.text = AddedText(page, {.displayed_to_page = frame, .turn = page.turn}, spool_, used);
    }
    const std::lock_guard lock(mutex_);
    used_ |= used;
    rendered_.push_back(std::move(read));
    return std::to_string(rendered_.size() - 1);
  }

  void add(std::string_view rendered, const PageTree& /*tree*/, int /*place*/) override {
    const std::lock_guard lock(mutex_);
    added_.push_back(&rendered_.at(std::stoul(std::string(rendered))));
  }

  // Every page of a PDF is kept. This sees to a file of which no page was read.
  void add_unread(const Page& page) override {
    const InputFacts& input = input_of(page);
    if (input.pdf->pages.empty()) refuse_as_damaged(input.name);
    const std::lock_guard lock(mutex_);
    added_.push_back(&rendered_.emplace_back(ReadPage{.input = &input}));
  }

  void finish() override {
    const bool one_pdf = std::ranges::all_of(added_, [&](const ReadPage* page) {
      return !page->picture && page->input == added_[0]->input;
    });
    one_pdf ? write_again() : write_joined();
  }

 private:
  const InputFacts& input_of(const Page& page) {
    const std::lock_guard lock(inputs_mutex_);
    const std::pair key(page.file_number, page.file);
    if (!inputs_.contains(key)) {
      InputFacts input{page.file == "-" ? "standard input" : printable(page.file)};
      if (page.from_pdf) input.pdf.emplace(page.pdf_content(), page.page_count, spool_);
      if (!inputs_.empty()) {
        refuse_to_join(*first_input_);
        refuse_to_join(input);
      }
      const InputFacts& stored = inputs_.emplace(key, std::move(input)).first->second;
      if (first_input_ == nullptr) first_input_ = &stored;
    }
    return inputs_.at(key);
  }

  void write_again() {
    const InputFacts& input = *added_[0]->input;
    OpenPdf file = input.pdf->open(spool_);
    const Objects font_lists = add_text(file, added_);
    if (!changed_) return copy_bytes(spool_, input.pdf->bytes, sink_);
    refuse_if_signed(input);
    add_fonts(font_lists, input.pdf->font_prefix, make_blank_fonts(*file.pdf, used_));
    write_pdf(*file.pdf, {1, 3}, sink_);  // for the fonts
  }

  void write_joined() {
    JoinedPdf joined(spool_);
    const Fonts fonts = make_blank_fonts(joined.pdf(), used_);
    for (auto first = added_.begin(); first != added_.end();) {
      const ReadPage& read = **first;
      if (read.picture) {
        const Object page = read.picture->make(joined.pdf(), spool_);
        if (const auto list = read.text.put_in(joined.pdf(), page, spool_, false)) {
          add_fonts({*list}, kFontPrefix, fonts);
        }
        joined.add_page(page);
        ++first;
        continue;
      }
      const auto end = std::find_if(first, added_.end(), [&](const ReadPage* other) {
        return other->picture || other->input != read.input;
      });
      refuse_to_join(*read.input);
      OpenPdf file = read.input->pdf->open(spool_);
      // Stand-ins for the fonts, which all the files share.
      Fonts stand_ins;
      std::vector<std::pair<Object, Object>> shared;
      for (const auto& [plane, font] : fonts) {
        stand_ins[plane] = file.pdf->makeIndirectObject(Object::newDictionary());
        shared.emplace_back(stand_ins[plane], font);
      }
      add_fonts(add_text(file, {first, end}), read.input->pdf->font_prefix, stand_ins);
      joined.add_file(*file.pdf, file.pages, shared);
      first = end;
    }
    joined.finish();
    if (joined.loses_standard()) {
      note(
          "the joined file does not claim PDF/A, PDF/UA or PDF/X, since its inputs differ in that");
    }
    write_pdf(joined.pdf(), joined.version(), sink_);
  }

  // Gives the dictionaries that now need the fonts.
  Objects add_text(OpenPdf& file, ReadPages pages) {
    Objects font_lists;
    HiddenText hidden(*file.pdf);
    if (pages[0]->alone && file.pages.size() > 1) {
      keep_only_page(*file.pdf, file.pages, pages[0]->index);
      changed_ = true;
    }
    for (const ReadPage* read : pages) {
      const Object& page = file.pages[read->index];
      const auto removed =
          read->replaces_hidden_text ? hidden.remove_from(page) : HiddenText::Removed();
      const auto list = read->text.put_in(*file.pdf, page, spool_, !removed.covered);
      if (list) font_lists.push_back(*list);
      changed_ = changed_ || list || removed.any;
    }
    if (pages[0]->alone) file.pages = {file.pages[pages[0]->index]};
    return font_lists;
  }

  static void add_fonts(const Objects& lists, const std::string& prefix, const Fonts& fonts) {
    for (Object list : lists) {
      for (const auto& [plane, font] : fonts) list.replaceKey(font_name(prefix, plane), font);
    }
  }

  const Sink sink_;
  Spool spool_;
  std::mutex inputs_mutex_;  // for these two
  std::map<std::pair<size_t, std::string>, InputFacts> inputs_;
  const InputFacts* first_input_ = nullptr;
  std::mutex mutex_;  // for these three
  std::deque<ReadPage> rendered_;
  std::vector<const ReadPage*> added_;
  UsedBlocks used_;
  bool changed_ = false;
};

}  // namespace
}  // namespace ocrc::sdk

ocrc::sdk::Writer* ocrc_new_pdf_writer(const ocrc::sdk::Sink& sink) {
  return new ocrc::sdk::PdfWriter(sink);
}
