#include "sdk/reading/repeats.h"

#include <ranges>

namespace ocrc::sdk {
namespace {

constexpr float kMostSlant = kQuarterTurn / 4;
constexpr float kMostHeightRatio = 2.5F;
constexpr float kSquarish = 1.5F;  // such a box does not tell which way its text runs

Line part_of(const Line& line, std::span<const Word> words) {
  Line part = line;
  part.words.assign(words.begin(), words.end());
  part.text.clear();
  const TextFrame frame(angle_of(line.box));
  Bounds all;
  for (const Word& word : words) {
    part.text += (part.text.empty() ? "" : " ") + word.text;
    for (const ocrc_point corner : word.box) all.add(frame.from_picture(corner));
  }
  part.box = {frame.to_picture({all.left, all.top}), frame.to_picture({all.right, all.top}),
              frame.to_picture({all.right, all.bottom}), frame.to_picture({all.left, all.bottom})};
  part.outline.clear();
  if (line.outline.empty() || words.size() == 1) return part;
  // The words are slices of the outline.
  for (const Word& word : words)
    part.outline.insert(part.outline.end(), {word.box[0], word.box[1]});
  for (const Word& word : std::views::reverse(words))
    part.outline.insert(part.outline.end(), {word.box[2], word.box[3]});
  return part;
}

}  // namespace

void TakenPlaces::add(const Quad& line, bool is_hidden) {
  const TextFrame frame(angle_of(line));
  places_.push_back({angle_of(line), frame, bounds_in(frame, line), is_hidden});
}

bool TakenPlaces::holds(const Quad& box) const {
  const ocrc_point centre{(box[0].x + box[2].x) / 2, (box[0].y + box[2].y) / 2};
  return std::ranges::any_of(places_, [&](const Place& place) {
    const Bounds& taken = place.bounds;
    const float height = taken.bottom - taken.top;
    const float along = place.frame.from_picture(centre).x;
    if (along < taken.left - height / 4 || along > taken.right + height / 4) return false;
    const Bounds own = bounds_in(place.frame, box);
    const float own_height = own.bottom - own.top;
    const float shared = std::min(own.bottom, taken.bottom) - std::max(own.top, taken.top);
    if (shared < std::min(height, own_height) / 2) return false;
    const bool runs_alike =
        length_of(box) < kSquarish * height_of(box) ||
        std::abs(std::remainder(angle_of(box) - place.angle, 2 * kQuarterTurn)) < kMostSlant;
    return runs_alike && (place.is_hidden || std::max(height, own_height) <
                                                 kMostHeightRatio * std::min(height, own_height));
  });
}

void TakenPlaces::add_what_is_new(Line line, std::vector<Line>& lines) const {
  const auto is_taken = [&](const TextSpan& span) { return holds(span.box); };
  if (line.words.empty() ? !is_taken(line) : std::ranges::none_of(line.words, is_taken)) {
    return lines.push_back(std::move(line));
  }
  const auto last = line.words.end();
  for (auto first = line.words.begin();
       (first = std::find_if_not(first, last, is_taken)) != last;) {
    const auto end = std::find_if(first, last, is_taken);
    lines.push_back(part_of(line, {first, end}));
    first = end;
  }
}

}  // namespace ocrc::sdk
