#include "sdk/document/tables/extents.h"

#include "sdk/document/tables/columns.h"
#include "sdk/document/wording.h"

namespace ocrc::sdk::tables {
namespace {

// Blank space between bands, in heights of text.
constexpr float kWidestBlank = 3;
constexpr float kWidestBlankAtChange = 1.5F;  // where the columns change too
constexpr float kWidestLeading = 0.7F;
constexpr float kWidestPadding = 1.6F;  // from text to a rule

constexpr size_t kMostLoneBands = 12;
constexpr size_t kMostBandsAboveRows = 3;

enum class Role : uint8_t {
  kRow,   // of several phrases, or in a grid
  kLone,  // a heading, a wrapped cell, or no part of a table
  kWall,  // a caption, a note or prose
  kWide,  // one or the other, as the rows near it will show
};

struct BandFacts {
  Role role;
  const Frame* grid;    // that it lies in
  Interval rules_over;  // the places of those between it and the band above
  bool is_ruled() const { return rules_over.size() >= 0; }
};

// Whether a phrase of one band lies right across a gap of the other.
bool bridges_gap(const Band& one, const Band& other) {
  auto phrase = one.phrases.begin();
  for (size_t i = 1; i < other.phrases.size(); ++i) {
    const Interval gap{other.phrases[i - 1].x.end, other.phrases[i].x.begin};
    while (phrase != one.phrases.end() && phrase->x.end < gap.end) ++phrase;
    if (phrase == one.phrases.end()) break;
    if (!other.phrases[i].is_close && phrase->x.holds(gap.grown(one.y.size() / 2))) return true;
  }
  return false;
}

bool holds_values(const Band& band) {
  const std::span rest = std::span(band.phrases).subspan(1);
  return !rest.empty() &&
         2 * std::ranges::count_if(rest, &Cues::is_value, &Phrase::cues) >= std::ssize(rest);
}

class ExtentFinder {
 public:
  ExtentFinder(const Lane& lane, const Setting& setting)
      : lane_(lane), setting_(setting), bands_(setting.bands), em_(setting.flat.em) {
    for (size_t i = 0; i <= bands_.size(); ++i) facts_.push_back(facts_of(i));
    for (size_t i = 0; i < bands_.size(); ++i) {
      if (facts_[i].role == Role::kWide)
        facts_[i].role = is_within_table(i) ? Role::kLone : Role::kWall;
    }
  }

  std::vector<Extent> find() const {
    std::vector<Extent> extents;
    for (size_t first = 0; first < bands_.size(); ++first) {
      if (facts_[first].role != Role::kRow) continue;
      size_t last = first;
      for (size_t next = first + 1; goes_on(last, next); ++next) {
        if (facts_[next].role == Role::kRow) last = next;
      }
      const size_t floor =
          extents.empty() ? 0 : std::to_address(extents.back().bands.end()) - bands_.data();
      if (const Extent extent = settle(std::max(first, floor), last + 1, floor);
          extent.bands.size() > 1)
        extents.push_back(extent);
      first = last;
    }
    return extents;
  }

 private:
  float blank_above(size_t band) const { return bands_[band].y.begin - bands_[band - 1].y.end; }

  // There is one more of these than bands, for the rules under the last.
  BandFacts facts_of(size_t index) const {
    BandFacts facts{Role::kWall, nullptr, {}};
    const Interval between{
        index == 0 ? bands_[0].y.begin - kWidestBlank * em_ : bands_[index - 1].y.middle(),
        index == bands_.size() ? bands_.back().y.end + kWidestBlank * em_
                               : bands_[index].y.middle()};
    for (const Rule& rule : setting_.flat.level.within(between)) {
      if (rule.along.overlap(lane_.box.x) > 0.6F * lane_.box.x.size())
        facts.rules_over.add(rule.at);
    }
    if (index == bands_.size()) return facts;
    const Band& band = bands_[index];
    const auto after = std::ranges::upper_bound(lane_.frames, band.y.middle(), {},
                                                [](const Frame& f) { return f.box.y.begin; });
    if (after != lane_.frames.begin() && after[-1].is_grid &&
        after[-1].box.y.holds(band.y.middle()))
      facts.grid = &after[-1];
    facts.role = role_of(band, facts.grid != nullptr);
    return facts;
  }

  Role role_of(const Band& band, bool is_in_grid) const {
    const Interval inside = lane_.box.x.grown(-em_);
    if (is_in_grid && setting_.flat.upright.find(inside, band.y.grown(-em_ / 3))) return Role::kRow;
    const Phrase& first = band.phrases[0];
    const std::string_view text = setting_.text_of(first);
    const auto gaps = std::ranges::count(band.phrases, false, &Phrase::is_close) - 1;
    if (gaps < 2 &&
        (layout::opens_note(text) ||
         (layout::opens_caption(text) && !(gaps == 1 && band.phrases.back().cues.is_number()))))
      return Role::kWall;
    if (!lane_.frames.empty() && !lane_.box.x.grown(2 * em_).holds(band.x)) return Role::kWall;
    const auto numbers = std::ranges::count_if(band.phrases, &Cues::is_number, &Phrase::cues);
    if (gaps > 0 || numbers > 2) {
      const bool is_item = gaps == 1 && is_list_marker(text) && !is_in_grid &&
                           band.phrases[1].x.size() > 0.7F * lane_.box.x.size();
      return is_item ? Role::kWall : Role::kRow;
    }
    const bool is_wide = band.x.size() > std::max(0.75F * lane_.box.x.size(), 14 * em_);
    return is_wide && (first.is_prose || !is_in_grid) ? Role::kWide : Role::kLone;
  }

  // A wide phrase may be a long label, or a heading between rows that are alike.
  bool is_within_table(size_t index) const {
    const Band& band = bands_[index];
    const auto nearest_row = [&](size_t step) -> const Band* {
      for (size_t i = index + step, count = 0; i < bands_.size() && count < kMostLoneBands;
           i += step, ++count) {
        if (facts_[i].role == Role::kRow) return &bands_[i];
        if (facts_[i].role == Role::kWall) break;
      }
      return nullptr;
    };
    const Band* above = nearest_row(-1);
    const Band* below = nearest_row(1);
    const auto is_cell_of = [&](const Band* row) {
      return row != nullptr && row->phrases.size() > 1 &&
             (band.x.end < row->phrases[1].x.begin || band.x.begin > row->phrases.end()[-2].x.end);
    };
    if (is_cell_of(above) || is_cell_of(below)) return true;
    return above != nullptr && below != nullptr && below - above == 2 &&
           above->phrases.size() > 2 && holds_values(*below) && !bridges_gap(*above, *below) &&
           !bridges_gap(*below, *above) && blank_above(index + 1) < em_;
  }

  // Words alone, after a row of numbers, may be the header of another table.
  bool starts_another(size_t last, size_t next, bool is_apart, bool clashes) const {
    const Band& row = bands_[last];
    const Band& band = bands_[next];
    if (!holds_values(row) || is_year(setting_.text_of(row.phrases.back())) ||
        (!lane_.frames.empty() && !facts_[next].is_ruled()) ||
        std::ranges::any_of(band.phrases, &Cues::is_value, &Phrase::cues) ||
        (next == last + 1 && band.phrases[0].cues.starts_small))
      return false;
    const bool has_more =
        band.phrases.size() > row.phrases.size() && !row.phrases[0].cues.is_value();
    const std::span following =
        bands_.subspan(next, std::min(kMostBandsAboveRows + 1, bands_.size() - next));
    return is_apart || (band.phrases.size() > 2 && (clashes || has_more || next > last + 2) &&
                        std::ranges::any_of(following, holds_values));
  }

  // Whether a table whose last row so far is `last` may go on with the band `next`.
  bool goes_on(size_t last, size_t next) const {
    const BandFacts& facts = facts_[next];
    if (facts.role == Role::kWall) return false;
    if (facts.grid != nullptr && facts.grid == facts_[last].grid) return true;
    const float blank = blank_above(next);
    if (next - last > kMostLoneBands || facts.rules_over.size() > 1.2F * em_) return false;
    // Rows with a rule between may each have the space of a rule's padding.
    if (blank > (facts.is_ruled() ? 1.3F : 1) * kWidestBlank * em_) return false;
    if (facts.role == Role::kLone) return true;
    if (next > last + 1 && facts.is_ruled() && facts_[last + 1].is_ruled()) {
      // What stands between two rules is a heading within a table if it sits snugly there.
      const float room = facts.rules_over.begin - facts_[last + 1].rules_over.end;
      const bool is_snug = next - last <= 3 && room < (1.1F * (next - last) + 0.3F) * em_;
      if (!is_snug &&
          (facts.grid || next - last > 2 || room > 3.5F * em_ || !holds_values(bands_[next])))
        return false;
    }
    if (facts.grid != nullptr && facts_[last].grid != nullptr)
      return next > last + 1 ? holds_values(bands_[next]) || !holds_values(bands_[last])
                             : facts.rules_over.size() < 0.8F * em_;
    const int clashes =
        bridges_gap(bands_[last], bands_[next]) + bridges_gap(bands_[next], bands_[last]);
    const bool is_apart = std::max(blank, blank_above(last + 1)) > kWidestBlankAtChange * em_;
    if (starts_another(last, next, is_apart, clashes > 0)) return false;
    return clashes < (is_apart ? 1 : 2) ||
           (!lane_.frames.empty() && !is_apart && lane_.box.y.holds(bands_[next].y.middle()) &&
            lane_.box.y.holds(bands_[last].y.middle()));
  }

  // Whether a band outside a table's rules is one more of its rows.
  bool fits(const Band& band, std::span<const Border> borders, bool is_closed) const {
    size_t filled = 0;
    uint32_t next = 0;
    for (const Phrase& phrase : band.phrases) {
      const auto [first, last] = columns_of(phrase, borders);
      if (last > first && (is_closed || !band.phrases.back().cues.is_number())) return false;
      filled += first >= next;
      next = last + 1;
    }
    const bool is_total = next > borders.size() && band.phrases.back().cues.is_number();
    return filled >= 2 && (is_closed ? 4 * filled > 3 * (borders.size() + 1)
                                     : is_total || 2 * filled > borders.size());
  }

  // Moves the ends of a run of rows to the table's rules, or to its last wrapped line.
  Extent settle(size_t first, size_t end, size_t floor) const {
    if (first >= end) return {};
    size_t top = first;
    size_t bottom = end;
    const auto is_inside = [&](size_t band) { return lane_.box.y.holds(bands_[band].y.middle()); };
    if (!lane_.frames.empty()) {
      while (top < end && !is_inside(top)) ++top;
      while (bottom > top && !is_inside(bottom - 1)) --bottom;
      // The lane may hold more than this table, so its own rules say more.
      size_t ruled = end;
      while (ruled > top && !facts_[ruled].is_ruled() && !facts_[ruled - 1].grid) --ruled;
      if (ruled >= top + 2 && 2 * (ruled - top) > end - top) bottom = std::min(bottom, ruled);
      for (size_t band = top; band < std::min(top + 3, bottom); ++band) {
        if (facts_[band].grid == nullptr) continue;
        top = band;
        break;
      }
      if (top == bottom || (ruled == top && !facts_[top].is_ruled())) return {};
    }
    if (bottom - top < 2) std::tie(top, bottom) = std::pair(first, end);
    const std::vector<Border> borders =
        borders_of(bands_.subspan(top, bottom - top), setting_.flat);
    if (borders.empty()) return {};
    const auto is_closed = [&](size_t band) {
      return facts_[band].grid != nullptr && facts_[band].grid->box.y.size() > 3 * em_;
    };
    for (size_t band = top, edge = top; band-- > first;) {
      if (facts_[band].role == Role::kLone) continue;
      if (!fits(bands_[band], borders, is_closed(edge))) break;
      top = band;
    }
    for (size_t band = bottom, edge = bottom - 1; band < end; ++band) {
      if (facts_[band].role == Role::kLone) continue;
      if (!fits(bands_[band], borders, is_closed(edge))) break;
      bottom = band + 1;
    }
    top = with_headings(top, floor, borders);
    bottom = with_last_lines(bottom, borders);
    Extent extent{bands_.subspan(top, bottom - top)};
    if (!lane_.frames.empty()) extent.box.x = lane_.box.x;
    const float over = facts_[top].rules_over.end;
    const float under = facts_[bottom].rules_over.begin;
    if (bands_[top].y.begin - over < kWidestPadding * em_) extent.box.y.add(over);
    if (under - bands_[bottom - 1].y.end < kWidestPadding * em_) extent.box.y.add(under);
    return extent;
  }

  size_t with_headings(size_t top, size_t floor, std::span<const Border> borders) const {
    const Frame* grid = facts_[top].grid;
    size_t band = top;
    for (; band > floor && top - band < (grid != nullptr ? kMostLoneBands : kMostBandsAboveRows);
         --band) {
      const Band& above = bands_[band - 1];
      const BandFacts& facts = facts_[band - 1];
      if (facts.role != Role::kLone) {
        // The lines down to the next rule end a caption.
        const bool is_caption =
            facts.role == Role::kWall && blank_above(band) < kWidestLeading * em_;
        while (is_caption && band < top && !facts_[band].is_ruled()) ++band;
        break;
      }
      if (grid != nullptr) {
        if (facts.grid != grid) break;
        continue;
      }
      const auto [first, last] = columns_of(above, borders);
      const bool is_boxed = facts.is_ruled() && first > 0;
      if (blank_above(band) > (is_boxed ? kWidestPadding : kWidestLeading) * em_ ||
          (facts_[band].is_ruled() && !is_boxed && !is_spanner_rule(band)) ||
          (first == 0 && !(last == 0 && facts.is_ruled())))
        break;
    }
    return band;
  }

  // Whether the rule over a band leaves out the first column.
  bool is_spanner_rule(size_t band) const {
    const float left = lane_.box.x.begin + 2 * em_;
    return setting_.flat.level.find(facts_[band].rules_over, {left, left}) == nullptr;
  }

  size_t with_last_lines(size_t bottom, std::span<const Border> borders) const {
    const Frame* grid = facts_[bottom - 1].grid;
    size_t band = bottom;
    size_t wrapped = bottom;
    for (; facts_[band].role == Role::kLone && !facts_[band].is_ruled(); ++band) {
      if (facts_[band].grid != grid || blank_above(band) > kWidestPadding * em_) break;
      const auto [first, last] = columns_of(bands_[band], borders);
      const Cues cues = bands_[band].phrases[0].cues;
      if (wrapped == band && first == last && blank_above(band) < kWidestLeading * em_ &&
          ((first > 0 && !cues.is_value()) || cues.starts_small || cues.starts_bracket))
        wrapped = band + 1;
    }
    const bool is_closed =
        facts_[band].rules_over.begin - bands_[band - 1].y.end < kWidestPadding * em_;
    return is_closed && band - bottom <= kMostLoneBands ? band : wrapped;
  }

  const Lane& lane_;
  const Setting& setting_;
  const std::span<const Band> bands_;
  const float em_;
  std::vector<BandFacts> facts_;
};

}  // namespace

std::vector<Extent> extents_in(const Lane& lane, const Setting& setting) {
  return setting.bands.size() < 2 ? std::vector<Extent>() : ExtentFinder(lane, setting).find();
}

}  // namespace ocrc::sdk::tables
