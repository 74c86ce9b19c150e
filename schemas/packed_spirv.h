// How a plan stores its kernels. Those of one family are nearly the same module, but for the
// numbers of their ids. So a module is written as tokens that do not depend on those numbers, and
// stretches of tokens are stored once for the whole plan, in Plan.code.
//
// Every number is a LEB128 varint. PackedSpirv.passages is pairs of numbers: the first byte of a
// stretch of Plan.code, and its length in bytes. Each token in those stretches gives one word of
// the module. A token's low two bits are its kind, and the rest are its value.
//
// Ids are counted from 1, in the order in which they first appear. Their bound, which is the
// module's fourth word, is filled in at the end.
#ifndef OCRC_SCHEMAS_PACKED_SPIRV_H_
#define OCRC_SCHEMAS_PACKED_SPIRV_H_

#include <cstdint>

namespace ocrc::packed_spirv {

enum class Token : uint8_t {
  kLiteral,      // the value itself
  kInstruction,  // opens an instruction: the opcode is value / 16, and the length value % 16
  kRecentId,     // 0 is a new id, 1 the newest one so far, 2 the one before that...
  kSlot,         // a new id where the module first names this slot, and the same id from then on
};

constexpr uint32_t kKindBits = 2;
constexpr uint32_t kLengthBits = 4;
constexpr uint32_t kBoundWord = 3;
constexpr uint32_t kHeaderWords = 5;
// These bound what a damaged plan can make a runtime allocate.
constexpr uint32_t kMaxWords = 1 << 24;
constexpr uint32_t kMaxSlots = 1 << 22;

}  // namespace ocrc::packed_spirv

#endif  // OCRC_SCHEMAS_PACKED_SPIRV_H_
