// Listings: rows in a fixed-width font among others that are not, or rows that read as a program.
#include "sdk/document/draft.h"
#include "sdk/support/median.h"

namespace ocrc::sdk::layout {
namespace {

constexpr long kDeepestIndent = 80;

bool is_sentence(const Row& row) {
  return !row.text.starts_with('#') && !row.text.starts_with('/') && !row.text.starts_with('*') &&
         (words_in(row.text).count >= kWordsInSentence || row.marker.family == Marker::kBullet ||
          (ends_sentence(row.text) && !starts_in_lower_case(row.text)));
}

bool is_next_in_listing(const Row& above, const Row& row) {
  return row.box.top > above.box.top && row.box.top - above.box.bottom < 3 * row.size &&
         ratio_of(above.size, row.size) < (row.is_typed ? 1.1F : 1.7F);
}

}  // namespace

void mark_code(Draft& draft) {
  const std::span<Row> rows = draft.rows;
  std::vector<bool> is_fixed(rows.size());
  std::vector<bool> is_program(rows.size());
  const auto is_fixed_line = [&](uint32_t line) { return draft.page.lines[line].has_fixed_width; };
  const auto may_be_fixed = [&](uint32_t line) {
    return is_fixed_line(line) || draft.page.lines[line].text.size() < 8;
  };
  size_t proportional = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    is_fixed[i] = std::ranges::any_of(rows[i].lines, is_fixed_line) &&
                  std::ranges::all_of(rows[i].lines, may_be_fixed);
    is_program[i] = reads_as_code(rows[i].text);
    if (rows[i].is_typed && !is_fixed[i] && rows[i].text.size() > 30) ++proportional;
  }
  // A page that is all typewritten is no listing.
  const auto is_sure = [&](size_t i) { return is_program[i] || (is_fixed[i] && proportional > 0); };
  for (size_t first = 0; first < rows.size(); ++first) {
    if (!is_sure(first)) continue;
    size_t last = first;
    size_t sure = 1;
    for (size_t i = first + 1; i < rows.size() && i - last <= 3; ++i) {
      if (!is_next_in_listing(rows[i - 1], rows[i])) break;
      const bool changes_font = is_fixed[first] && !is_fixed[i] && rows[i].text.size() > 12;
      if (changes_font || (!is_sure(i) && is_sentence(rows[i]))) break;
      if (is_sure(i)) ++sure;
      // What is indented under a statement is its body.
      if (is_sure(i) || (last + 1 == i && rows[i].box.left > rows[first].box.left + rows[i].size)) {
        last = i;
      }
    }
    const auto stands_apart = [&](size_t upper) {
      return upper >= rows.size() - 1 || !is_under(rows[upper], rows[upper + 1]) ||
             pitch_between(rows[upper], rows[upper + 1]) > 1.5F * rows[first].size;
    };
    const bool is_lone_command =
        is_fixed[first] && proportional > 0 && stands_apart(first - 1) && stands_apart(last);
    if ((sure >= 2 && 2 * sure > last - first) || is_lone_command) {
      for (size_t i = first; i <= last; ++i) rows[i].type = BlockType::kCode;
    }
    first = last;
  }
}

std::string code_of(std::span<const Row> rows) {
  float left = Area::kFar;
  float pitch = Area::kFar;
  std::vector<WeightedValue> widths;
  for (size_t i = 0; i < rows.size(); ++i) {
    const Row& row = rows[i];
    left = std::min(left, row.box.left);
    if (i > 0) pitch = std::min(pitch, std::max(row.size, pitch_between(rows[i - 1], row)));
    const auto count = static_cast<float>(std::max<size_t>(1, row.text.size()));
    widths.push_back({row.box.width() / count, row.has_gap ? 0.1F : count});
  }
  const float width = std::max(1.0F, weighted_median(std::move(widths)));
  std::string code;
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i > 0) code += pitch_between(rows[i - 1], rows[i]) > 1.7F * pitch ? "\n\n" : "\n";
    code.append(std::min(std::lround((rows[i].box.left - left) / width), kDeepestIndent), ' ');
    code += rows[i].text;
  }
  return code;
}

}  // namespace ocrc::sdk::layout
