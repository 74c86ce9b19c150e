#include "sdk/document/tables/bands.h"

#include "sdk/outputs/unicode.h"

namespace ocrc::sdk::tables {
namespace {

// In heights of text.
constexpr float kSameBand = 0.36F;
constexpr float kWidestSpace = 0.75F;
constexpr float kWidestSpaceBetweenLines = 0.45F;
constexpr float kWidestAfterBullet = 3.5F;
constexpr float kWidestAfterCurrency = 7;

constexpr uint32_t kDotsOfLeader = 4;
constexpr uint16_t kBold = 600;

bool has_leader(std::string_view word) {
  return word.find("....") != word.npos || word.find("……") != word.npos ||
         word.find("····") != word.npos;
}

}  // namespace

Setting::Setting(const FlatPage& flat, std::span<const Strip* const> strips) : flat(flat) {
  std::vector<const Strip*> band;
  Interval sums{0, 0};
  tokens_.reserve(4 * strips.size());
  for (const Strip* strip : strips) {
    const auto count = static_cast<float>(band.size());
    const float reach = kSameBand * std::max(sums.size(), count * strip->y.size());
    if (count * strip->y.middle() - sums.middle() > reach) {
      add_band(band);
      band.clear();
      sums = {0, 0};
    }
    band.push_back(strip);
    sums = {sums.begin + strip->y.begin, sums.end + strip->y.end};
  }
  add_band(band);
}

std::string_view Setting::text_of(const Token& token) const {
  return {flat.page.lines[token.part.line].text.data() + token.part.text_offset,
          token.part.text_size};
}

std::string_view Setting::text_of(const Phrase& phrase) const {
  Token whole = tokens_[phrase.first_token];
  uint32_t end = 0;
  for (const Token& token : tokens_of(phrase)) {
    if (token.part.line != whole.part.line) break;
    whole.part.text_offset = std::min(whole.part.text_offset, token.part.text_offset);
    end = std::max(end, token.part.text_offset + token.part.text_size);
  }
  whole.part.text_size = end - whole.part.text_offset;
  return text_of(whole);
}

Phrase Setting::part_of(const Phrase& phrase, uint32_t first_token, uint32_t end_token) const {
  Phrase part = phrase;
  part.first_token = first_token;
  part.end_token = end_token;
  part.x = {};
  for (const Token& token : tokens_of(part)) part.x.add(token.x);
  part.cues = cues_of(text_of(part));
  const Token& first = tokens_[first_token];
  const Token& last = tokens_[end_token - 1];
  if (first.part.line != last.part.line) {
    const Cues end = cues_of(text_of(last));
    const bool is_unit = last.part.text_size <= 3 && end_token - first_token == 2;
    if (part.cues.kind == Cues::kSign || (end.kind == Cues::kWords && !is_unit))
      part.cues.kind = end.kind;
    part.cues.starts_bullet = is_bullet(text_of(first));
    part.cues.ends_open = end.ends_open;
    part.cues.ends_colon = end.ends_colon;
  }
  return part;
}

// Cuts a word at leaders, at upright rules and where its characters stand far apart.
void Setting::add_pieces(const Word& word, Token whole, float em) {
  const bool is_led = has_leader(word.text);
  Token piece{.part = whole.part};
  piece.part.text_size = 0;
  const auto end_piece = [&](uint32_t skipped) {
    if (piece.part.text_size > 0) {
      tokens_.push_back(piece);
      piece.part.first_word = whole.part.first_word + 1;
      piece.part.word_count = 0;
    }
    piece.part.text_offset += piece.part.text_size + skipped;
    piece.part.text_size = 0;
    piece.x = {};
  };
  uint32_t offset = 0;
  uint32_t leader_end = 0;
  for (const TextSpan& character : word.characters) {
    const auto size = static_cast<uint32_t>(character.text.size());
    if (offset + size > word.text.size()) break;
    if (is_led && offset >= leader_end) {
      const Dots dots = leading_dots(std::string_view(word.text).substr(offset));
      if (dots.count >= kDotsOfLeader) leader_end = offset + dots.bytes;
    }
    if ((offset += size) <= leader_end) {
      end_piece(size);
      continue;
    }
    const Interval x = flat.x_of(character.box);
    const float y = flat.flattening.from_picture(start_of(character.box)).y;
    const Interval between{piece.x.end - x.size() / 2, x.middle()};
    if (piece.part.text_size > 0 &&
        (x.begin - piece.x.end > kWidestSpace * em ||
         flat.upright.find(between, Interval{y, y}.grown(em / 2)) != nullptr))
      end_piece(0);
    piece.x.add(x);
    piece.part.text_size += size;
  }
  end_piece(0);
}

void Setting::add_tokens(const Strip& strip) {
  const Line& line = flat.page.lines[strip.line];
  const auto count = static_cast<uint32_t>(line.words.size());
  if (is_typed_rule(line.text)) return;
  if (count == 0 || strip.is_turned) {
    tokens_.push_back(
        {strip.x, {strip.line, 0, count, 0, static_cast<uint32_t>(line.text.size())}});
    return;
  }
  const auto first = std::ssize(tokens_);
  size_t offset = 0;
  Dots dots;  // of the last words, if they are nothing else; `bytes` counts those words
  const auto end_dots = [&] {
    if (dots.count >= kDotsOfLeader) tokens_.resize(tokens_.size() - dots.bytes);
    dots = {};
  };
  for (uint32_t i = 0; i < count; ++i) {
    const Word& word = line.words[i];
    const auto size = static_cast<uint32_t>(word.text.size());
    while (offset < line.text.size() && line.text[offset] == ' ') ++offset;
    if (offset + size > line.text.size()) break;
    const Token token{flat.x_of(word.box), {strip.line, i, 1, static_cast<uint32_t>(offset), size}};
    offset += size;
    const Dots own = leading_dots(word.text);
    if (own.bytes == size) {
      dots = {dots.bytes + 1, dots.count + own.count};
      tokens_.push_back(token);
      continue;
    }
    end_dots();
    // Only pixels run the text of two cells into one word.
    const bool may_join_cells =
        line.origin == Origin::kPixels && size > 1 && !starts_right_to_left(word.text) &&
        (static_cast<uint8_t>(word.text.back()) >= 0x80 ||
         static_cast<uint8_t>(word.text[0]) >= 0x80 ||
         flat.upright.find(token.x.grown(-strip.y.size() / 2), strip.y) != nullptr);
    if (!word.characters.empty() && (may_join_cells || has_leader(word.text))) {
      add_pieces(word, token, strip.y.size());
    } else {
      tokens_.push_back(token);
    }
  }
  end_dots();
  const auto left = [](const Token& token) { return token.x.begin; };
  if (!std::ranges::is_sorted(tokens_.begin() + first, tokens_.end(), {}, left))
    std::ranges::sort(tokens_.begin() + first, tokens_.end(), {}, left);
}

Setting::Gap Setting::gap_before(uint32_t token, const Phrase& phrase) const {
  const Token& left = tokens_[token - 1];
  const Token& right = tokens_[token];
  const float em = phrase.y.size();
  const float gap = right.x.begin - left.x.end;
  const Interval between{std::max(left.x.middle(), left.x.end - em / 2),
                         std::min(right.x.middle(), right.x.begin + em / 2)};
  if (flat.upright.find(between, phrase.y.grown(-em / 4)) != nullptr) return Gap::kWide;
  const std::string_view before = text_of(left);
  const std::string_view after = text_of(right);
  const bool is_one_line = left.part.line == right.part.line;
  const float letter = std::min(em, letter_width(left, right));
  const float widest =
      is_one_line ? std::max(kWidestSpace * em, 1.5F * letter) : kWidestSpaceBetweenLines * em;
  if (gap > widest) {
    const bool is_alone = token == phrase.first_token + 1;
    const bool is_bound = after == ":" ||
                          (is_alone && is_bullet(before) && gap < kWidestAfterBullet * em &&
                           cues_of(after).kind != Cues::kSign) ||
                          (is_alone && is_currency_sign(before) &&
                           gap < kWidestAfterCurrency * em && cues_of(after).is_value());
    return is_bound ? Gap::kNone : Gap::kWide;
  }
  const auto is_figure = [](std::string_view word) {
    return word[0] < 'A' && word[0] != '(' && !word.ends_with(',') && cues_of(word).is_number();
  };
  if (is_currency_sign(after) && is_figure(before)) return Gap::kClose;
  if (!is_figure(after) || !is_figure(before)) return is_one_line ? Gap::kNone : Gap::kClose;
  if (!is_one_line) return Gap::kWide;
  return may_group_digits(before, after) && gap < 0.45F * em ? Gap::kNone : Gap::kClose;
}

void Setting::add_band(std::span<const Strip*> strips) {
  std::ranges::sort(strips, {}, [](const Strip* strip) { return strip->x.begin; });
  Band band;
  band.phrases.reserve(strips.size());
  for (const Strip* strip : strips) {
    auto token = static_cast<uint32_t>(tokens_.size());
    add_tokens(*strip);
    for (; token < tokens_.size(); ++token) {
      const Gap gap = band.phrases.empty() ? Gap::kWide : gap_before(token, band.phrases.back());
      if (gap != Gap::kNone) {
        band.phrases.push_back({{.y = strip->y}, token});
        band.phrases.back().is_close = gap == Gap::kClose;
      }
      Phrase& phrase = band.phrases.back();
      phrase.end_token = token + 1;
      phrase.is_bold = flat.page.lines[strip->line].font_weight >= kBold;
      phrase.is_prose = phrase.is_prose || strip->is_prose;
    }
  }
  if (band.phrases.empty()) return;
  Interval sums{0, 0};
  for (Phrase& phrase : band.phrases) {
    phrase = part_of(phrase, phrase.first_token, phrase.end_token);
    band.x.add(phrase.x);
    sums = {sums.begin + phrase.y.begin, sums.end + phrase.y.end};
  }
  const auto count = static_cast<float>(band.phrases.size());
  band.y = {sums.begin / count, sums.end / count};
  bands.push_back(std::move(band));
}

}  // namespace ocrc::sdk::tables
