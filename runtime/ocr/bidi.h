// REC gives a line's characters from left to right. Arabic and Hebrew are stored as they are read.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/base/vector.h"
#include "runtime/ocr/order/unicode.h"

namespace ocrc::runtime {

// False for a line that is in logical order already. Costs one pass over the bytes.
bool has_right_to_left(std::string_view text);

struct BidiCharacter {
  char32_t code;
  BidiClass kind;
  bool right_to_left;  // the direction of the run that holds it; a number may be in either
};

// Keeps its working memory from line to line.
class BidiSorter {
 public:
  // `text` is a line of UTF-8 in visual order, and character i, spaces included, begins at byte
  // starts[i]. Sets order[k] to the character that is read k-th. A bracket that faces the wrong way
  // in that order is replaced in `text` by its partner, which has the same size.
  Status sort(Span<char> text, Span<const uint32_t> starts, Vector<uint32_t>& order);

 private:
  Vector<BidiCharacter> characters_;
};

}  // namespace ocrc::runtime
