#include "sdk/pdf_worker/own_text.h"

#include <unicode/utf8.h>

#include "sdk/outputs/geometry.h"
#include "sdk/pdf_worker/charts.h"
#include "sdk/pdf_worker/clusters.h"
#include "sdk/pdf_worker/encoding.h"
#include "sdk/pdf_worker/lines.h"
#include "sdk/pdf_worker/paths.h"

namespace ocrc::sdk {
namespace {

using pdfium::ObjectType;

constexpr float kAscent = 0.85F;       // in font sizes
constexpr float kSmallestPicture = 4;  // points; a thinner one holds no text

Area box_of(const Glyph& glyph) {
  // A hidden layer's font is as high as the box of the line that was read.
  const float ascent = glyph.is_hidden ? 1 - kDescent : kAscent;
  return {glyph.begin, glyph.baseline - ascent * glyph.size, glyph.end,
          glyph.baseline + kDescent * glyph.size};
}

Area area_of(const GlyphLine& line) {
  const TextFrame frame(line[0].angle);
  Area area;
  for (const Glyph& glyph : line) {
    const Area box = box_of(glyph);
    area.add(frame.to_picture({box.left, box.top}));
    area.add(frame.to_picture({box.right, box.bottom}));
  }
  return area;
}

void append(char32_t code, std::string& text) {
  char bytes[U8_MAX_LENGTH];
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  text.append(bytes, size);
}

void add_line(const GlyphLine& line, TypedPage& page) {
  std::vector<float> sizes;
  sizes.reserve(line.size());
  for (const Glyph& glyph : line) sizes.push_back(glyph.size);
  const auto middle = sizes.begin() + std::ssize(sizes) / 2;
  std::ranges::nth_element(sizes, middle);
  const bool is_bold = 2 * std::ranges::count(line, true, &Glyph::is_bold) > std::ssize(line);
  page.lines.push_back({.angle = line[0].angle,
                        .first_character = static_cast<uint32_t>(page.characters.size()),
                        .character_count = static_cast<uint32_t>(line.size()),
                        .font_size = *middle,
                        .font_weight = static_cast<uint16_t>(is_bold ? 700 : 400),
                        .is_hidden = line[0].is_hidden});
  for (const Glyph& glyph : line) {
    const auto offset = static_cast<uint32_t>(page.text.size());
    append(glyph.code, page.text);
    for (const char32_t mark : glyph.marks) {
      if (mark != 0) append(mark, page.text);
    }
    page.characters.push_back(
        {offset, static_cast<uint32_t>(page.text.size()) - offset, box_of(glyph)});
  }
}

// A scan may be stored as many strips, one after another.
std::vector<Area> pictures_of(const PageContents& page) {
  std::vector<Area> pictures;
  for (const Drawn& drawn : page.drawn) {
    if (drawn.type != ObjectType::kImage || drawn.bounds.is_empty()) continue;
    const Area& strip = drawn.bounds;
    const auto continues = [&](const Area& last) {
      const auto near = [](float a, float b) { return std::abs(a - b) < 1; };
      return last.grown(0.5F).meets(strip) &&
             ((near(last.left, strip.left) && near(last.right, strip.right)) ||
              (near(last.top, strip.top) && near(last.bottom, strip.bottom)));
    };
    if (pictures.empty() || !continues(pictures.back())) pictures.emplace_back();
    pictures.back().add(strip);
  }
  std::erase_if(pictures, [](const Area& area) {
    return std::min(area.width(), area.height()) < kSmallestPicture;
  });
  return pictures;
}

}  // namespace

OwnText own_text_of(const PageContents& page) {
  OwnText own{
      .typed = {.rules = rules_of(page), .pictures = pictures_of(page), .charts = charts_of(page)}};
  TypedPage& typed = own.typed;
  for (const Drawn& drawn : page.drawn)
    own.needs_drawing.push_back(drawn.type != ObjectType::kText);

  PageGlyphs found = glyphs_of(page);
  spread_clusters(found.glyphs);
  mark_broken_fonts(found);
  attach_marks(found.glyphs);
  turn_vertical_text(found.glyphs);
  typed.characters.reserve(found.glyphs.size());
  std::vector<ocrc_point> read_before;
  for (const GlyphLine& line : lines_of(std::move(found.glyphs), typed.rules)) {
    if (is_broken(line)) {
      typed.unread.push_back(area_of(line));
      for (const Glyph& glyph : line) own.needs_drawing[glyph.drawn] = true;
      continue;
    }
    add_line(line, typed);
    if (found.fonts[line[0].font].is_ocrc_layer) read_before.push_back(area_of(line).centre());
  }

  if (typed.lines.empty() ? !page.drawn.empty() : may_outline_text(page))
    typed.unread = {page.area};
  typed.unread.insert(typed.unread.end(), typed.pictures.begin(), typed.pictures.end());
  std::erase_if(typed.unread, [&](const Area& area) {
    return std::ranges::any_of(read_before, [&](ocrc_point centre) { return area.holds(centre); });
  });
  // Then PDFium may have drawn text of which it gives no character.
  if (typed.lines.empty()) own.needs_drawing.assign(page.drawn.size(), true);
  return own;
}

}  // namespace ocrc::sdk
