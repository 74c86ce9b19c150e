#include "runtime/ocr/text_lines.h"

#include <algorithm>

namespace ocrc::runtime {

void TextLines::clear() {
  lines_.clear();
  spans_.clear();
  first_spans_.clear();
  text_.clear();
  outlines_.clear();
  marks.clear();
  unread.clear();
  turn_degrees = 0;
}

Span<const ocrc_span> TextLines::characters(uint32_t line) const {
  if (line >= lines_.size()) return {};
  return {spans_.data() + first_spans_[line], lines_[line].character_count};
}

Span<const ocrc_span> TextLines::words(uint32_t line) const {
  if (line >= lines_.size()) return {};
  return {characters(line).end(), lines_[line].word_count};
}

Status TextLines::find_order(Span<const Character> characters) {
  starts_.clear();
  for (const Character& character : characters) OCRC_TRY(starts_.push(character.text_offset));
  return bidi_.sort(visual_, starts_.view(), order_);
}

Status TextLines::add_spans(ocrc_line& line, const Line& found, Span<const Character> characters) {
  const std::string_view visual = {visual_.data(), visual_.size()};
  OCRC_TRY(place_glyphs(visual, characters, found.aspect(), stretches_));
  // A span is a run of order_: first each character alone, then all that lie between spaces.
  for (const bool words : {false, true}) {
    uint32_t offset = 0;
    uint32_t count = 0;
    for (size_t next = 0; next < order_.size();) {
      ocrc_span span{};
      span.text_offset = offset;
      span.first_character = count;
      Stretch whole = {1, 0};
      do {
        const uint32_t index = order_[next++];
        const Character& character = characters[index];
        offset += character.text_size;
        if (character.is_space(visual)) break;
        OCRC_TRY(text_.append(visual.data() + character.text_offset, character.text_size));
        span.text_size += character.text_size;
        span.score += character.score;
        ++span.character_count;
        whole = {std::min(whole.begin, stretches_[index].begin),
                 std::max(whole.end, stretches_[index].end)};
      } while (words && next < order_.size());
      if (span.character_count == 0) continue;
      count += span.character_count;
      span.score /= static_cast<float>(span.character_count);
      found.slice(whole.begin, whole.end).copy_to(span.box);
      OCRC_TRY(text_.push('\0'));
      OCRC_TRY(spans_.push(span));
      ++(words ? line.word_count : line.character_count);
    }
  }
  return OCRC_OK;
}

Status TextLines::add(ocrc_line line, const Line& found, const Transcript& transcript,
                      bool with_words) {
  const Reading& reading = found.reading;
  const std::string_view text = transcript.text_of(reading);
  const Span<const Character> characters = transcript.characters_of(reading);
  line.text_size = reading.text_size;
  found.box.copy_to(line.box);
  outline_.clear();
  OCRC_TRY(found.trace_outline(outline_));
  line.outline_size = static_cast<uint32_t>(outline_.size());
  for (const Point point : outline_) OCRC_TRY(outlines_.push({point.x, point.y}));
  OCRC_TRY(first_spans_.push(static_cast<uint32_t>(spans_.size())));
  if (with_words || has_right_to_left(text)) {
    visual_.clear();
    OCRC_TRY(visual_.append(text.data(), text.size()));
    OCRC_TRY(find_order(characters));
    for (const uint32_t i : order_) {
      OCRC_TRY(text_.append(visual_.data() + characters[i].text_offset, characters[i].text_size));
    }
  } else {
    OCRC_TRY(text_.append(text.data(), text.size()));
  }
  OCRC_TRY(text_.push('\0'));
  if (with_words) OCRC_TRY(add_spans(line, found, characters));
  return lines_.push(line);
}

void TextLines::finish() {
  const char* next = text_.data();
  const auto point = [&](auto& owner) {
    owner.text = next;
    next += size_t{owner.text_size} + 1;
  };
  ocrc_span* span = spans_.data();
  const ocrc_point* outline = outlines_.data();
  for (ocrc_line& line : lines_) {
    point(line);
    line.outline = outline;
    outline += line.outline_size;
    for (uint32_t i = 0; i < line.character_count + line.word_count; ++i) point(*span++);
  }
}

}  // namespace ocrc::runtime
