#include "sdk/outputs/page.h"

#include "sdk/outputs/stored_scan.h"

namespace ocrc::sdk {
namespace {

template <typename Source>
TextSpan span_of(const Source& source) {
  return {{source.text, source.text_size}, source.score, std::to_array(source.box)};
}

std::vector<Word> words_of(const ocrc_result* result, uint32_t line) {
  std::vector<Word> words;
  for (uint32_t i = 0; const ocrc_span* word = ocrc_result_word(result, line, i); ++i) {
    std::vector<TextSpan> characters(word->character_count);
    for (uint32_t k = 0; k < characters.size(); ++k) {
      characters[k] = span_of(*ocrc_result_character(result, line, word->first_character + k));
    }
    words.push_back({span_of(*word), std::move(characters)});
  }
  return words;
}

}  // namespace

Page source_of(const PictureFile& file, int index) {
  return {.file = file.name(),
          .from_pdf = file.is_pdf(),
          .number = index + 1,
          .page_count = file.page_count(),
          .pdf_content = [&] { return file.pdf_content(); }};
}

Page page_of(const PictureFile& file, int index, const Picture& picture) {
  Page page = source_of(file, index);
  page.width = picture.image().width;
  page.height = picture.image().height;
  page.dpi = picture.dpi();
  page.picture = [&] { return store_picture(file.picture_content(), picture.image()); };
  page.scan = [&, index] {
    return store_scan(file.picture_content(), file.tiff_directory(index), picture.image());
  };
  return page;
}

Page page_of(const ocrc_image& pixels) {
  return {.width = pixels.width, .height = pixels.height, .picture = [&] {
            return store_picture({}, pixels);
          }};
}

std::vector<Line> lines_of(const ocrc_result* result, uint32_t crop) {
  if (crop != 0) {
    return {
        {span_of(*ocrc_result_line(result, crop - 1)), false, 0, 0, words_of(result, crop - 1)}};
  }
  std::vector<Line> lines;
  lines.reserve(ocrc_result_line_count(result));
  for (uint32_t i = 0; const ocrc_line* line = ocrc_result_line(result, i); ++i) {
    lines.push_back({span_of(*line), line->vertical != 0, line->block, line->row,
                     words_of(result, i), line->region});
    if (line->outline_size > std::size(line->box)) {
      lines.back().outline.assign(line->outline, line->outline + line->outline_size);
    }
  }
  return lines;
}

std::vector<UnreadLine> unread_of(const ocrc_result* result, uint32_t crop) {
  std::vector<UnreadLine> lines;
  for (uint32_t i = 0; const ocrc_unread* line = ocrc_result_unread(result, i); ++i) {
    if (crop != 0 && line->region != crop - 1) continue;
    lines.push_back(
        {line->script, line->language, std::to_array(line->box), crop == 0 ? line->region : 0});
  }
  return lines;
}

std::vector<ocrc_mark> marks_of(const ocrc_result* result) {
  std::vector<ocrc_mark> marks;
  for (uint32_t i = 0; const ocrc_mark* mark = ocrc_result_mark(result, i); ++i) {
    marks.push_back(*mark);
  }
  return marks;
}

void add_result(Page& page, ocrc_result* result, uint32_t crop) {
  page.result = result;
  page.crop = crop;
  page.turn = ocrc_result_turn(result);
  page.lines = lines_of(result, crop);
  page.unread = unread_of(result, crop);
  page.marks = marks_of(result);
}

}  // namespace ocrc::sdk
