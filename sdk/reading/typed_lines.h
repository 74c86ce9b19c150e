// A PDF's own text as lines like those that are read from pixels.
#pragma once

#include <optional>

#include "sdk/options/read_choices.h"

namespace ocrc::sdk {

// From points to the page's pixels.
Area in_pixels(const Area& area, const Resolution& dpi);

inline ocrc_mark mark_of(ocrc_mark_kind kind, const Area& area) {
  const auto [left, top, right, bottom] = area;
  return {kind, {{left, top}, {right, top}, {right, bottom}, {left, bottom}}};
}

struct TypedChoices {
  bool words = false;
  bool characters = true;  // of those words. Without, only a line with a leader of dots has them
  std::string_view allow;
  std::string_view deny;
  std::optional<Area> region;  // in pixels
};

// Nothing if the choices leave no character of it.
std::optional<Line> line_of(const PdfPage& page, const TypedLine& line,
                            const TypedChoices& choices);

// The words that a viewer shows, in no order.
std::vector<TextSpan> visible_words(const PdfPage& page);

}  // namespace ocrc::sdk
