#include "runtime/ocr/bidi.h"

#include <numeric>

namespace ocrc::runtime {

bool has_right_to_left(std::string_view /*text*/) { return false; }

Status BidiSorter::sort(Span<char> /*text*/, Span<const uint32_t> starts, Vector<uint32_t>& order) {
  OCRC_TRY(order.resize(starts.size()));
  std::iota(order.begin(), order.end(), 0U);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
