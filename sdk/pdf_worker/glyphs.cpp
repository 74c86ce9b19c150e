// PDFium also guesses spaces, lines and their order. Only its characters and their places are used.
#include "sdk/pdf_worker/glyphs.h"

#include <unicode/utf16.h>

#include <cmath>
#include <unordered_map>

#include "sdk/outputs/geometry.h"
#include "sdk/outputs/scripts.h"
#include "sdk/pdf_worker/visibility.h"

namespace ocrc::sdk {
namespace {

using pdfium::api;

constexpr float kAngleStep = kQuarterTurn / 360;
constexpr float kUnknown = std::numeric_limits<float>::quiet_NaN();

PageFont describe(pdfium::Font* font) {
  char letters[128] = {};
  api().font_name(font, letters, sizeof(letters));
  std::string name = letters;
  const bool is_ocrc_layer = name.find("OcrcBlank") != std::string::npos;
  // A subset's name begins with six letters of no meaning, and a plus.
  name.erase(0, name.find('+') + 1);
  for (char& letter : name) letter = static_cast<char>(letter | 0x20);
  // The weight that PDFium gives comes from a field that few writers fill in rightly.
  constexpr std::string_view kBoldNames[] = {"bold",  "black", "heavy", "demi",
                                             "-medi", "cmbx",  "sfbx"};
  const bool is_bold = (std::max(api().font_flags(font), 0) & pdfium::kFontIsBold) != 0 ||
                       std::ranges::any_of(kBoldNames, [&](std::string_view part) {
                         return name.find(part) != std::string::npos;
                       });
  size_t data_size = 0;
  api().font_data(font, nullptr, 0, &data_size);
  return {is_bold, data_size == 0, is_ocrc_layer};
}

// One glyph may stand for several characters, as a ligature does. PDFium reverses those of
// right-to-left text, unless it has itself taken a ligature apart.
void put_in_visual_order(std::u32string& codes) {
  constexpr char32_t kLam = U'\u0644';
  const bool is_lam_alef =
      codes.size() == 2 && codes[0] == kLam &&
      std::u32string_view(U"\u0622\u0623\u0625\u0627").find(codes[1]) != std::u32string_view::npos;
  if (is_lam_alef || codes == U"\u0627\u0644\u0644\u0647") std::ranges::reverse(codes);
}

// Those that TeX's fonts have in the same places.
bool is_plain_ascii(char32_t code) {
  return code >= ' ' && code <= 'z' &&
         std::u32string_view(U"\"<>\\^_").find(code) == std::u32string_view::npos;
}

// PDFium gives no characters of text whose ink has no width, as when the machine lacks its font.
// Stroked text is taken to be wider.
void give_width(pdfium::Object* text) {
  const pdfium::TextMode mode = api().text_mode(text);
  const pdfium::Matrix identity{.a = 1, .d = 1};
  api().set_text_mode(text, pdfium::TextMode::kStroke);
  api().set_stroke_width(text, 1);
  api().transform(text, &identity);
  api().set_text_mode(text, mode);
}

class Collector {
 public:
  explicit Collector(const PageContents& page)
      : page_(page),
        text_(api().open_text(page.page), api().close_text),
        visibility_(page, text_.get()) {
    for (size_t i = 0; i < page.drawn.size(); ++i) {
      if (page.drawn[i].type == pdfium::ObjectType::kText) indices_[page.drawn[i].object] = i;
    }
  }

  PageGlyphs collect() && {
    const int count = text_ ? api().character_count(text_.get()) : 0;
    found_.glyphs.reserve(count);
    Place next = place_of(0, count);
    for (int i = 0; i < count;) {
      const Place place = next;
      const int first = i;
      do {
        next = place_of(++i, count);
      } while (next == place && place.object != nullptr);
      if (place.object != nullptr && take_up(place.object)) add(first, i, place);
    }
    correct_type3_sizes();
    return std::move(found_);
  }

 private:
  struct Place {
    pdfium::Object* object = nullptr;
    double x = 0;
    double y = 0;
    bool operator==(const Place&) const = default;
  };

  Place place_of(int index, int count) const {
    Place place;
    if (index >= count || api().is_generated(text_.get(), index) == 1) return place;
    place.object = api().character_object(text_.get(), index);
    api().character_origin(text_.get(), index, &place.x, &place.y);
    return place;
  }

  // Sets what all the glyphs of a text object share. False if it has no size.
  bool take_up(pdfium::Object* object) {
    if (object == object_) return std::isnormal(shared_.size);
    object_ = object;
    const auto index = indices_.find(object);
    shared_.size = 0;
    if (index == indices_.end()) return false;
    const Drawn& drawn = page_.drawn[index->second];
    font_ = api().font(object);
    const auto [font, is_new] = fonts_.try_emplace(font_, found_.fonts.size());
    if (is_new) found_.fonts.push_back(describe(font_));
    float size = 0;
    api().font_size(object, &size);
    const pdfium::Matrix& m = drawn.placement;
    em_width_ = std::abs(size) * std::hypot(m.a, m.b);
    float angle = kAngleStep * std::round(std::atan2(size * m.b, size * m.a) / kAngleStep);
    if (angle < -2 * kQuarterTurn + kAngleStep / 2) angle = -angle;
    frame_ = TextFrame(angle);
    is_slanted_ = std::abs(skew_of(angle)) > kAngleStep / 2;
    unsigned unused = 0;
    unsigned alpha = 255;
    api().fill_colour(object, &unused, &unused, &unused, &alpha);
    const pdfium::TextMode mode = api().text_mode(object);
    shared_ = {
        .drawn = static_cast<uint32_t>(index->second),
        .font = font->second,
        .angle = angle,
        .size = size * size * std::abs(m.a * m.d - m.b * m.c) / em_width_,
        .is_hidden = drawn.is_hidden_text || (alpha == 0 && mode == pdfium::TextMode::kFill),
        .is_bold = found_.fonts[font->second].is_bold || mode == pdfium::TextMode::kFillAndStroke};
    return std::isnormal(shared_.size);
  }

  Area in_frame(const Area& on_page) const {
    Area area;
    area.add(
        frame_.from_picture(transformed(ocrc_point{on_page.left, on_page.top}, page_.to_display)));
    area.add(frame_.from_picture(
        transformed(ocrc_point{on_page.right, on_page.bottom}, page_.to_display)));
    return area;
  }

  float stated_width(char32_t code) {
    const auto [width, is_new] = widths_.try_emplace(uint64_t{shared_.font} << 32 | code, 0.0F);
    if (is_new) api().glyph_width(font_, code, 1, &width->second);
    return width->second * em_width_;
  }

  // PDFium's cell is a level box around both the glyph's advance and its ink. The font's table is
  // searched by character, so it may give the width of another glyph, and must roughly agree.
  float advance_of(const Area& cell, const Area& ink, float origin) {
    const float reach = is_slanted_ ? 2 * (cell.centre().x - origin) : cell.right - origin;
    if (codes_.size() != 1 || (!is_slanted_ && ink.right < cell.right - 0.001F * em_width_))
      return reach;
    const float stated = stated_width(codes_[0]);
    const float excess = (reach - stated) / em_width_;
    return stated > 0 && excess < 0.35F && excess > (is_slanted_ ? -0.35F : -0.01F) ? stated
                                                                                    : reach;
  }

  void add_code(int index) {
    char32_t code = api().character(text_.get(), index);
    if (code < ' ' && api().is_hyphen(text_.get(), index) == 1) code = '-';
    if (U16_IS_TRAIL(code) && !codes_.empty() && U16_IS_LEAD(codes_.back())) {
      codes_.back() = U16_GET_SUPPLEMENTARY(codes_.back(), code);
    } else if (U16_IS_LEAD(code) && !codes_.empty() && U16_IS_TRAIL(codes_.back())) {
      codes_.back() = U16_GET_SUPPLEMENTARY(code, codes_.back());
    } else {
      codes_ += code;
    }
  }

  // The characters from `first` to before `end` have one origin.
  void add(int first, int end, const Place& place) {
    codes_.clear();
    Area cell;
    for (int i = first; i < end; ++i) {
      pdfium::Rectangle box{};
      api().character_cell(text_.get(), i, &box);
      // In right-to-left text, PDFium forgets which spaces and line ends it has made up.
      if (box.left == box.right && box.top == box.bottom && api().character(text_.get(), i) <= ' ')
        continue;
      add_code(i);
      cell.add(in_frame({box.left, box.top, box.right, box.bottom}));
    }
    if (codes_.empty()) return;
    if (!visibility_.shows(shared_.drawn, frame_.to_picture(cell.centre()))) return;
    double sides[4] = {};
    api().character_ink(text_.get(), first, &sides[0], &sides[2], &sides[1], &sides[3]);
    const Area ink = in_frame({static_cast<float>(sides[0]), static_cast<float>(sides[1]),
                               static_cast<float>(sides[2]), static_cast<float>(sides[3])});
    const ocrc_point origin = frame_.from_picture(transformed(
        ocrc_point{static_cast<float>(place.x), static_cast<float>(place.y)}, page_.to_display));
    const float advance = std::max(0.0F, advance_of(cell, ink, origin.x));
    if (!std::isfinite(origin.x + origin.y + advance)) return;

    Glyph glyph = shared_;
    glyph.baseline = origin.y;
    glyph.end = origin.x;
    const bool is_measured = codes_.size() == 1 && !is_slanted_;
    glyph.ink_top = is_measured ? (origin.y - ink.top) / glyph.size : kUnknown;
    glyph.ink_bottom = is_measured ? (origin.y - ink.bottom) / glyph.size : kUnknown;
    glyph.ink_middle = ink.centre().x;
    glyph.is_unmapped = api().is_unmapped(text_.get(), first) == 1;
    // PDFium takes no characters from the names of a Type 3 font's glyphs.
    glyph.is_guessed =
        glyph.is_unmapped && found_.fonts[glyph.font].is_type3 && is_plain_ascii(codes_[0]);
    if (glyph.is_guessed) glyph.is_unmapped = false;
    glyph.is_piece = codes_.size() > 1;
    if (glyph.is_piece) put_in_visual_order(codes_);
    const auto slices = static_cast<float>(codes_.size() - std::ranges::count_if(codes_, is_mark));
    for (const char32_t code : codes_) {
      glyph.begin = glyph.end;
      if (!is_mark(code)) glyph.end += advance / slices;
      if (glyph.is_piece) glyph.ink_middle = glyph.end + advance / 100;
      add(code, glyph);
    }
  }

  void add(char32_t code, Glyph glyph) {
    glyph.code = code;
    if (!glyph.is_unmapped && (code < ' ' || code > '~')) {
      if (u_isUWhiteSpace(static_cast<UChar32>(code)) != 0) glyph.code = ' ';
      if (code == U'\u00AD') glyph.code = '-';  // a soft hyphen, but it is drawn
      if (!is_mark(code) && is_in_categories(glyph.code, U_GC_CF_MASK)) return;
      glyph.is_unmapped = code > UCHAR_MAX_VALUE || code == U'\uFFFD' ||
                          U_IS_UNICODE_NONCHAR(code) ||
                          is_in_categories(glyph.code, U_GC_CC_MASK | U_GC_CS_MASK);
    }
    if (glyph.is_unmapped) glyph.code = U'\uFFFD';
    if (!glyph.is_unmapped || !glyph.is_hidden) found_.glyphs.push_back(glyph);
  }

  // A Type 3 font has a scale of its own, so its stated size may mean nothing.
  void correct_type3_sizes() {
    if (std::ranges::none_of(found_.fonts, &PageFont::is_type3)) return;
    constexpr float kUsualTop = 0.72F;
    std::vector<float> tops(found_.fonts.size());
    for (const Glyph& glyph : found_.glyphs) {
      // PDFium gives a glyph without ink a top of one font size.
      if (!glyph.is_space() && std::abs(glyph.ink_top - 1) > 0.001F) {
        tops[glyph.font] = std::max(tops[glyph.font], glyph.ink_top);
      }
    }
    for (Glyph& glyph : found_.glyphs) {
      const float scale = tops[glyph.font] / kUsualTop;
      if (!found_.fonts[glyph.font].is_type3 || scale == 0 || (scale > 0.5F && scale < 1.6F))
        continue;
      glyph.size *= scale;
      glyph.ink_top /= scale;
      glyph.ink_bottom /= scale;
    }
  }

  const PageContents& page_;
  const pdfium::Owned<pdfium::Text> text_;
  Visibility visibility_;
  std::unordered_map<pdfium::Object*, size_t> indices_;
  std::unordered_map<pdfium::Font*, uint32_t> fonts_;
  std::unordered_map<uint64_t, float> widths_;  // by font and character
  PageGlyphs found_;

  // Of the text object at hand.
  pdfium::Object* object_ = nullptr;
  pdfium::Font* font_ = nullptr;
  Glyph shared_{};
  TextFrame frame_{0};
  float em_width_ = 0;
  bool is_slanted_ = false;
  std::u32string codes_;
};

}  // namespace

PageGlyphs glyphs_of(const PageContents& page) {
  if (std::ranges::count(page.drawn, pdfium::ObjectType::kText, &Drawn::type) == 0) return {};
  for (const Drawn& drawn : page.drawn) {
    if (drawn.type == pdfium::ObjectType::kText && drawn.is_flat()) give_width(drawn.object);
  }
  return Collector(page).collect();
}

}  // namespace ocrc::sdk
