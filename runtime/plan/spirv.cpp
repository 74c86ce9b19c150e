#include "runtime/plan/spirv.h"

#include "schemas/packed_spirv.h"

namespace ocrc::runtime {
namespace {

using namespace packed_spirv;

// Reads nothing from `end` on. A number that is cut short, or too long, is merely wrong.
inline uint64_t read_number(const uint8_t*& at, const uint8_t* end) {
  uint64_t number = 0;
  for (uint32_t shift = 0; at != end; shift += 7) {
    const uint64_t byte = *at++;
    number |= (byte & 0x7F) << (shift % 64);
    if (byte < 0x80) break;
  }
  return number;
}

// `slots` starts as zeros. False unless the passages lie in `code` and exactly fill `words`.
bool unpack(Span<const uint8_t> passages, Span<const uint8_t> code, Span<uint32_t> slots,
            Span<uint32_t> words) {
  uint32_t next_id = 1;
  uint32_t* to = words.begin();
  for (const uint8_t* passage = passages.begin(); passage != passages.end();) {
    const uint64_t first = read_number(passage, passages.end());
    const uint64_t length = read_number(passage, passages.end());
    if (first > code.size() || length > code.size() - first) return false;
    const uint8_t* const end = code.begin() + first + length;
    for (const uint8_t* at = end - length; at != end;) {
      const uint64_t token = read_number(at, end);
      auto word = static_cast<uint32_t>(token >> kKindBits);
      switch (static_cast<Token>(token % (1 << kKindBits))) {
        case Token::kLiteral:
          break;
        case Token::kInstruction:
          word = word % (1 << kLengthBits) << 16 | word >> kLengthBits;
          break;
        case Token::kRecentId:
          if (word >= next_id) return false;
          word = word == 0 ? next_id++ : next_id - word;
          break;
        case Token::kSlot:
          if (word >= slots.size()) return false;
          if (slots[word] == 0) slots[word] = next_id++;
          word = slots[word];
      }
      if (to == words.end()) return false;
      *to++ = word;
    }
  }
  words[kBoundWord] = next_id;
  return to == words.end() && words[0] == kSpirvMagic;
}

}  // namespace

Status unpack_spirv(const fb::Plan& plan, const fb::Pipeline& pipeline, Vector<uint32_t>& words) {
  words.clear();
  const fb::PackedSpirv* packed = pipeline.packed();
  if (packed == nullptr) return words.append(pipeline.spirv()->data(), pipeline.spirv()->size());
  Vector<uint32_t> slots;
  OCRC_TRY(slots.assign(plan.code_slots(), 0));
  OCRC_TRY(words.resize(packed->words()));
  if (unpack(span_of(packed->passages()), span_of(plan.code()), slots, words)) return OCRC_OK;
  return fail(OCRC_BAD_PLAN,
              "the plan is damaged: kernel \"%s\" does not unpack. Copy or compile it again.",
              pipeline.name()->c_str());
}

}  // namespace ocrc::runtime
