// Text set out as a table's reader first sees it: bands, each one line high, of phrases with gaps
// between them.
#pragma once

#include <string_view>

#include "sdk/document/tables/cues.h"
#include "sdk/document/tables/flat_page.h"
#include "sdk/document/tables/table.h"

namespace ocrc::sdk::tables {

// A word, or what a leader or a gap leaves of one.
struct Token {
  Interval x;
  LinePart part;
};

struct Phrase : Box {
  uint32_t first_token = 0;
  uint32_t end_token = 0;
  Cues cues;
  bool is_bold = false;
  bool is_prose = false;
  bool is_close = false;  // no more than a space parts this number from the one before
  // Once there are columns.
  uint32_t first_column = 0;
  uint32_t last_column = 0;

  uint32_t words() const { return end_token - first_token; }
  bool is_spanning() const { return last_column > first_column; }
};

struct Band : Box {
  std::vector<Phrase> phrases;  // from the left; never none
};

class Setting {
 public:
  // The strips are from the top down.
  Setting(const FlatPage& flat, std::span<const Strip* const> strips);

  std::span<const Token> tokens_of(const Phrase& phrase) const {
    return std::span(tokens_).subspan(phrase.first_token, phrase.words());
  }
  std::string_view text_of(const Token& token) const;
  // Only as far as its first line goes.
  std::string_view text_of(const Phrase& phrase) const;
  // Those of its tokens, which may also reach into the next phrase of its band.
  Phrase part_of(const Phrase& phrase, uint32_t first_token, uint32_t end_token) const;

  // A typewriter's space is as wide as this.
  static float letter_width(const Token& one, const Token& other) {
    return (one.x.size() + other.x.size()) /
           static_cast<float>(one.part.text_size + other.part.text_size);
  }

  const FlatPage& flat;
  std::vector<Band> bands;

 private:
  void add_band(std::span<const Strip*> strips);
  void add_tokens(const Strip& strip);
  void add_pieces(const Word& word, Token whole, float em);
  enum class Gap : uint8_t { kNone, kClose, kWide };
  Gap gap_before(uint32_t token, const Phrase& phrase) const;

  std::vector<Token> tokens_;  // by band, then from the left
};

}  // namespace ocrc::sdk::tables
