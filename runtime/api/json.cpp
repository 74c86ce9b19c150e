// No printf here: it is slow, and would follow the host program's locale into decimal commas.
#include "runtime/api/json.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

namespace ocrc::runtime {
namespace {

// Moves past one character of two bytes or more. If it is malformed, returns false and stops at
// the first byte that cannot belong to it.
bool skip_character(const char*& at, const char* end) {
  const auto lead = static_cast<uint8_t>(*at++);
  if (lead < 0xC2 || lead > 0xF4) return false;
  // The second byte's range rules out overlong forms, surrogates and what lies past U+10FFFF.
  uint8_t low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  uint8_t high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  for (int more = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3; more > 0; --more, ++at) {
    if (at == end || static_cast<uint8_t>(*at) < low || static_cast<uint8_t>(*at) > high) {
      return false;
    }
    low = 0x80;
    high = 0xBF;
  }
  return true;
}

// Writes without checks, into room that was made for one span at a time.
class Writer {
 public:
  explicit Writer(Vector<char>& json) : json_(json), at_(json.data()) {}

  // For a string of this size, and all that comes before the next one.
  Status make_room(size_t text_size) {
    constexpr size_t kLongestEscape = 6;
    constexpr size_t kKeysAndNumbers = 512;
    finish();
    OCRC_TRY(json_.reserve(json_.size() + kLongestEscape * text_size + kKeysAndNumbers));
    at_ = json_.end();
    return OCRC_OK;
  }
  void finish() { json_.truncate(static_cast<size_t>(at_ - json_.data())); }

  void put(char c) { *at_++ = c; }
  void put(std::string_view text) {
    std::memcpy(at_, text.data(), text.size());
    at_ += text.size();
  }
  // Takes the place of the comma after the last element, if there was one.
  void close(char bracket) {
    if (at_[-1] == ',') --at_;
    put(bracket);
    put(',');
  }

  // `scaled` is the number times ten for each decimal.
  void number(uint64_t scaled, size_t decimals = 0) {
    char digits[24];
    size_t count = 0;
    for (; scaled != 0 || count <= decimals; scaled /= 10) {
      digits[count++] = static_cast<char>('0' + scaled % 10);
    }
    while (count > 0) {
      if (count == decimals) put('.');
      put(digits[--count]);
    }
    put(',');
  }
  void field(std::string_view key, uint32_t value) {
    put(key);
    number(value);
  }
  // The product is exact in a double, so this rounds as printf does.
  void fixed(float value, double scale, size_t decimals) {
    constexpr double kLargest = 1e15;
    if (value < 0) put('-');
    const double scaled = std::isnan(value) ? 0 : std::min(std::abs(value * scale), kLargest);
    number(static_cast<uint64_t>(std::llrint(scaled)), decimals);
  }

  void string(std::string_view text) {
    put('"');
    for (const char *next = text.data(), *end = next + text.size(); next != end;) {
      const char* first = next;
      if (static_cast<uint8_t>(*next) < 0x80) {
        ascii(*next++);
      } else if (skip_character(next, end)) {
        put({first, static_cast<size_t>(next - first)});
      } else {
        put("\xEF\xBF\xBD");
      }
    }
    put("\",");
  }

  void points(std::string_view key, Span<const ocrc_point> corners) {
    put(key);
    put('[');
    for (const ocrc_point& corner : corners) {
      put('[');
      fixed(corner.x, 10, 1);
      fixed(corner.y, 10, 1);
      close(']');
    }
    close(']');
  }

  Status open_span(std::string_view text, float score, const ocrc_point* corners) {
    OCRC_TRY(make_room(text.size()));
    put(R"({"text":)");
    string(text);
    put(R"("score":)");
    fixed(score, 1e5, 5);
    points(R"("box":)", {corners, 4});
    return OCRC_OK;
  }
  Status open_span(const ocrc_span& span) {
    return open_span({span.text, span.text_size}, span.score, span.box);
  }

 private:
  void ascii(char c) {
    if (c >= ' ' && c != '"' && c != '\\') return put(c);
    put('\\');
    if (const size_t known = std::string_view("\"\\\b\f\n\r\t").find(c);
        known != std::string_view::npos) {
      return put(R"("\bfnrt)"[known]);
    }
    put(c < 16 ? "u000" : "u001");
    put("0123456789abcdef"[c % 16]);
  }

  Vector<char>& json_;
  char* at_;
};

Status write_words(const ocrc_json_line& given, bool with_characters, Writer& out) {
  out.put(R"("words":[)");
  for (const ocrc_span& word : Span(given.words, given.line->word_count)) {
    OCRC_TRY(out.open_span(word));
    if (with_characters) {
      out.put(R"("characters":[)");
      for (const ocrc_span& character :
           Span(given.characters + word.first_character, word.character_count)) {
        OCRC_TRY(out.open_span(character));
        out.close('}');
      }
      out.close(']');
    }
    out.close('}');
  }
  out.close(']');
  return OCRC_OK;
}

Status write_unread(const ocrc_json_options& options, Span<const ocrc_unread> lines, Writer& out) {
  const auto name = [&](std::string_view key, const char (&text)[8]) {
    out.put(key);
    out.string({text, strnlen(text, sizeof(text))});
  };
  out.put(R"("unread":[)");
  for (const ocrc_unread& line : lines) {
    if (options.crop != 0 && line.region != options.crop - 1) continue;
    OCRC_TRY(out.make_room(sizeof(line.script) + sizeof(line.language)));
    out.points(R"({"box":)", {line.box, 4});
    name(R"("script":)", line.script);
    if (line.language[0] != '\0') name(R"("language":)", line.language);
    if ((options.flags & OCRC_JSON_REGIONS) != 0) out.field(R"("region":)", line.region);
    out.close('}');
  }
  out.close(']');
  return OCRC_OK;
}

// Takes the lines from `result` if there is one, beginning with `first`.
Status write_page(const ocrc_json_options& options, const ocrc_json_page& page,
                  const ocrc_result* result, uint32_t first, Vector<char>& json) {
  constexpr size_t kEscapesInPoint = 8;  // its longest form takes the room of so many
  const TextLines* text = result != nullptr ? &result->text : nullptr;
  constexpr uint32_t kSpans = OCRC_JSON_WORDS | OCRC_JSON_CHARACTERS;
  if ((options.flags & ~(kSpans | OCRC_JSON_REGIONS)) != 0) {
    return fail(OCRC_INVALID_ARGUMENT, "flags has an unknown value. See ocrc.h.");
  }
  Writer out(json);
  const std::string_view file = options.file != nullptr ? options.file : "";
  OCRC_TRY(out.make_room(file.size()));
  out.put('{');
  if (options.file != nullptr) {
    out.put(R"("file":)");
    out.string(file);
    out.field(R"("page":)", std::max(options.page, 1U));
  }
  out.field(R"("width":)", page.width);
  out.field(R"("height":)", page.height);
  out.field(R"("turn":)", page.turn);
  if (result != nullptr && result->statistics.short_of_memory != 0)
    out.put(R"("short_of_memory":true,)");
  out.put(R"("lines":[)");
  for (uint32_t i = first; i < first + page.line_count; ++i) {
    const ocrc_json_line given = text == nullptr
                                     ? page.lines[i]
                                     : ocrc_json_line{&text->lines()[i], text->words(i).data(),
                                                      text->characters(i).data(), 0};
    const ocrc_line& line = *given.line;
    OCRC_TRY(out.open_span({line.text, line.text_size}, line.score, line.box));
    if (line.outline_size > 4 && line.outline != nullptr) {
      OCRC_TRY(out.make_room(kEscapesInPoint * line.outline_size));
      out.points(R"("outline":)", {line.outline, line.outline_size});
    }
    out.field(R"("block":)", line.block - first);
    out.field(R"("row":)", line.row - first);
    out.put(line.vertical != 0 ? R"("vertical":true,)" : R"("vertical":false,)");
    out.put(given.from_file != 0 ? R"("origin":"file",)" : R"("origin":"pixels",)");
    if ((options.flags & OCRC_JSON_REGIONS) != 0) out.field(R"("region":)", line.region);
    if ((options.flags & kSpans) != 0) {
      OCRC_TRY(write_words(given, (options.flags & OCRC_JSON_CHARACTERS) != 0, out));
    }
    out.close('}');
  }
  out.close(']');
  OCRC_TRY(write_unread(options, {page.unread, page.unread_count}, out));
  out.close('}');
  out.finish();
  json.back() = '\0';
  return OCRC_OK;
}

}  // namespace

Status write_json(const ocrc_json_options& options, ocrc_result& result) {
  if (options.crop > result.crops.size()) {
    return fail(OCRC_INVALID_ARGUMENT, "crop is %u, but the result is of %zu crops.", options.crop,
                result.crops.size());
  }
  const bool alone = options.crop != 0;
  const uint32_t first = alone ? options.crop - 1 : 0;
  ocrc_json_page page{};
  page.width = alone ? result.crops[first].width : result.width;
  page.height = alone ? result.crops[first].height : result.height;
  page.turn = result.text.turn_degrees;
  page.line_count = alone ? 1 : static_cast<uint32_t>(result.text.lines().size());
  page.unread = result.text.unread.data();
  page.unread_count = static_cast<uint32_t>(result.text.unread.size());
  return write_page(options, page, &result, first, result.json);
}

}  // namespace ocrc::runtime

ocrc_status ocrc_page_json(const ocrc_json_page* page, const ocrc_json_options* options,
                           void (*take)(void* user, const char* json, size_t size), void* user) {
  using namespace ocrc::runtime;
  ocrc_json_options ours{};
  if (options != nullptr) {
    std::memcpy(&ours, options, std::min<size_t>(options->struct_size, sizeof(ours)));
  }
  if (page == nullptr || page->struct_size < sizeof(ocrc_json_page) || take == nullptr ||
      (page->lines == nullptr && page->line_count != 0) ||
      (page->unread == nullptr && page->unread_count != 0) || ours.crop != 0) {
    return fail(OCRC_INVALID_ARGUMENT, "page, its struct_size, crop or take is wrong. See ocrc.h.");
  }
  Vector<char> json;
  OCRC_TRY(write_page(ours, *page, nullptr, 0, json));
  take(user, json.data(), json.size() - 1);
  return OCRC_OK;
}
