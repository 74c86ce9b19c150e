// Reading order for lines that the runtime has not read itself.
#include <cstring>

#include "runtime/ocr/bidi.h"
#include "runtime/ocr/reading_order.h"

using namespace ocrc::runtime;

namespace {

// A newer caller's structs are longer than ours.
ocrc_loose_line& line_at(ocrc_loose_line* lines, size_t index) {
  return *reinterpret_cast<ocrc_loose_line*>(reinterpret_cast<char*>(lines) +
                                             index * lines->struct_size);
}

bool is_sound(const ocrc_point (&box)[4]) {
  constexpr float kFarthest = 1e9F;
  return std::all_of(box, box + 4, [](ocrc_point corner) {
    return std::abs(corner.x) < kFarthest && std::abs(corner.y) < kFarthest;
  });
}

bool is_sound(const ocrc_mark& mark) {
  uint32_t kind = 0;
  std::memcpy(&kind, &mark.kind, sizeof(kind));
  return kind <= OCRC_MARK_PICTURE && is_sound(mark.box);
}

bool is_sound(const ocrc_loose_line& line) {
  if (line.text == nullptr && line.text_size != 0) return false;
  if (line.starts == nullptr && line.start_count != 0) return false;
  for (const uint32_t start : Span(line.starts, line.start_count)) {
    if (start >= line.text_size) return false;
  }
  return is_sound(line.box);
}

}  // namespace

ocrc_status ocrc_order_lines(ocrc_loose_line* lines, uint32_t count, const ocrc_mark* marks,
                             uint32_t mark_count, ocrc_reading_order order, uint32_t turn) {
  uint32_t order_number = 0;  // C lets an enum hold any number
  std::memcpy(&order_number, &order, sizeof(order_number));
  if (order_number > OCRC_ORDER_VERTICAL_LTR || turn % 90 != 0 || turn > 270) {
    return fail(OCRC_INVALID_ARGUMENT, "order or turn has an unknown value. See ocrc.h.");
  }
  if (count != 0 && (lines == nullptr || lines->struct_size < sizeof(ocrc_loose_line))) {
    return fail(OCRC_INVALID_ARGUMENT, "lines is NULL, or its struct_size is not set.");
  }
  for (uint32_t i = 0; i < mark_count; ++i) {
    if (marks == nullptr || !is_sound(marks[i])) {
      return fail(OCRC_INVALID_ARGUMENT, "mark %u is NULL, or has a wrong kind or box.", i);
    }
  }
  BidiSorter bidi;
  Vector<uint32_t> sequence;
  Vector<PageLine> page_lines;
  for (uint32_t i = 0; i < count; ++i) {
    ocrc_loose_line& line = line_at(lines, i);
    if (!is_sound(line)) {
      return fail(OCRC_INVALID_ARGUMENT, "line %u has a wrong text, box or start. See ocrc.h.", i);
    }
    OCRC_TRY(bidi.sort({line.text, line.text_size}, {line.starts, line.start_count}, sequence));
    for (uint32_t& character : sequence) character = line.starts[character];
    std::copy(sequence.begin(), sequence.end(), line.starts);
    OCRC_TRY(page_lines.push({quad_of(line.box), {line.text, line.text_size}}));
  }
  Vector<Place> places;
  OCRC_TRY(LineSorter().sort(page_lines.view(), {marks, mark_count}, static_cast<int>(turn / 90),
                             static_cast<Order>(order_number), true, places));
  for (uint32_t i = 0; i < places.size(); ++i) {
    ocrc_loose_line& line = line_at(lines, places[i].line);
    line.place = i;
    line.block = places[i].block;
    line.row = places[i].row;
    line.vertical = places[i].vertical ? 1 : 0;
  }
  return OCRC_OK;
}
