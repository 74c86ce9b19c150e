#include "sdk/outputs/pdf/added_text.h"

#include <zlib.h>

#include <format>

#include "sdk/outputs/pdf/page_tree.h"
#include "sdk/outputs/pdf/streams.h"

namespace ocrc::sdk {
namespace {

// The standard leaves keys that begin with XX to private use.
constexpr const char* kDigestKey = "/XXOcrcText";

// Whether most of the word's characters are in the typed words at its place. Typed text whose
// encoding is broken says something else, and so the word that was read is still wanted.
bool is_typed(const Word& word, const std::vector<std::pair<Bounds, const TextSpan*>>& typed) {
  const Bounds own = bounds_in(TextFrame(0), word.box);
  std::string there;
  for (const auto& [other, span] : typed) {
    const float width = std::min(own.right, other.right) - std::max(own.left, other.left);
    const float height = std::min(own.bottom, other.bottom) - std::max(own.top, other.top);
    const float least_height = std::min(own.bottom - own.top, other.bottom - other.top);
    if (width > 0 && height > least_height / 2) there += span->text;
  }
  size_t found = 0;
  for (const TextSpan& character : word.characters) {
    const size_t place = there.find(character.text);
    if (place == std::string::npos) continue;
    there.erase(place, character.text.size());
    ++found;
  }
  return 2 * found >= word.characters.size();
}

}  // namespace

std::optional<long long> layer_digest(const Object& page) {
  for (const Object& stream : items(at(page, "/Contents"))) {
    if (at(stream, kDigestKey).isInteger()) return at(stream, kDigestKey).getIntValue();
  }
  return std::nullopt;
}

long long layer_digest(const Page& page) {
  uLong sum = 0;
  for (const Line& line : page.lines) {
    if (line.origin != Origin::kPixels) continue;
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(line.text.data()), line.text.size());
    sum = crc32_z(sum, reinterpret_cast<const Bytef*>(line.box.data()), sizeof(line.box));
  }
  return static_cast<long long>(sum >> 1);  // PDF's integers have a sign, and 32 bits
}

AddedText::AddedText(const Page& page, const LayerSettings& settings, Spool& spool,
                     UsedBlocks& used)
    : digest_(layer_digest(page)), from_pdf_(page.from_pdf) {
  std::vector<Line> lines;
  for (const Line& line : page.lines) {
    if (line.origin == Origin::kPixels) lines.push_back(line);
  }
  const auto store = [&] {
    std::erase_if(lines, [](const Line& line) { return line.words.empty(); });
    return lines.empty() ? Extent{}
                         : spool.write(deflated(text_layer(page, lines, settings, used)));
  };
  beside_typed_ = whole_ = store();
  if (page.typed_words.empty()) return;

  std::vector<std::pair<Bounds, const TextSpan*>> typed;
  for (const TextSpan& word : page.typed_words)
    typed.emplace_back(bounds_in(TextFrame(0), word.box), &word);
  for (Line& line : lines) {
    std::erase_if(line.words, [&](const Word& word) { return is_typed(word, typed); });
  }
  beside_typed_ = store();
}

std::optional<Object> AddedText::put_in(QPDF& pdf, Object page, const Spool& spool,
                                        bool typed_words_stay) const {
  const Extent layer = typed_words_stay ? beside_typed_ : whole_;
  if (layer.size == 0) return std::nullopt;
  Objects streams = items(at(page, "/Contents"));
  std::erase_if(streams, [](const Object& stream) { return !stream.isStream(); });
  // A PDF's own content may leave anything open or changed, so the text goes before it.
  streams.insert(from_pdf_ ? streams.begin() : streams.end(),
                 spooled_stream(pdf, spool, layer,
                                std::format("/Filter/FlateDecode {} {}", kDigestKey, digest_)));
  page.replaceKey("/Contents", Object::newArray(streams));
  // Resources that pages share stay shared: a font more does the others no harm.
  const Object resources = inherited(page, "/Resources");
  return dictionary_in(resources.isDictionary() ? resources : dictionary_in(page, "/Resources"),
                       "/Font");
}

}  // namespace ocrc::sdk
