#include "runtime/ocr/ink/phrases.h"

#include <algorithm>

namespace ocrc::runtime {
namespace {

// In heights of a capital letter.
constexpr float kWallPiece = 6;
constexpr float kMostFlat = 0.4F;  // the height of a dot or a dash
constexpr float kLeaderGap = 1.1F;
constexpr float kStackedGap = 0.4F;  // between the parts of i, or digits on their sides
constexpr float kTallestGlyph = 1.45F;
// In heights of the glyphs themselves.
constexpr float kPhraseGap = 1;
constexpr float kLeastWallGap = 0.5F;
constexpr float kSpacedReach = 4;
constexpr float kLeastSpacing = 0.5F;
constexpr float kMostSpacing = 2;
constexpr float kMostHeightRatio = 2;

constexpr size_t kLeastSpacedLetters = 4;
constexpr uint32_t kLeastLeader = 4;
constexpr size_t kMostNeighbours = 1024;
constexpr size_t kMostCombs = 256;

}  // namespace

// Letters that stand on a rule can pass for a comb's ticks, but the rest then lie anyhow.
bool PhraseFinder::has_glyphs_in_cells(const Field& comb, Span<const Blob> blobs) const {
  constexpr float kMostOffCentre = 0.3F;
  constexpr int kMisfitWeight = 6;
  int balance = 0;
  for (const Blob& blob : blobs) {
    if (!comb.x.holds(blob.x.middle()) || !comb.y.holds(blob.y.middle()) ||
        blob.y.size() <= kMostFlat * text_height_)
      continue;
    const float cells = (blob.x.middle() - comb.x.low) / comb.pitch;
    balance += std::abs(cells - std::floor(cells) - 0.5F) < kMostOffCentre &&
                       std::max(blob.x.size(), blob.y.size()) < comb.pitch
                   ? 1
                   : -kMisfitWeight;
  }
  return balance > 0;
}

Status PhraseFinder::find_walls(const Ink& ink) {
  text_height_ = ink.text_height();
  wall_heights_.clear();
  walls_.clear();
  for (const Rule& rule : ink.rules()) {
    Point top = ink.axes().from_picture(rule.from);
    Point bottom = ink.axes().from_picture(rule.to);
    if (quadrant_of(bottom - top) % 2 == 0) continue;
    if (top.y > bottom.y) std::swap(top, bottom);
    // In pieces, since it may lean.
    const int pieces = static_cast<int>((bottom.y - top.y) / (kWallPiece * text_height_)) + 1;
    const Point step = (bottom - top) * (1 / static_cast<float>(pieces));
    for (int i = 0; i < pieces; ++i, top = top + step) {
      OCRC_TRY(walls_.push({top.x + step.x / 2, static_cast<uint32_t>(walls_.size())}));
      OCRC_TRY(wall_heights_.push({top.y, top.y + step.y}));
    }
  }
  sort_ranked(walls_);
  combs_.clear();
  for (const Comb& comb : ink.combs()) {
    const Point from = ink.axes().from_picture(comb.from);
    const Point to = ink.axes().from_picture(comb.to);
    if (quadrant_of(to - from) % 2 == 1 || combs_.size() == kMostCombs) continue;
    Field field = {{}, {}, std::abs(to.x - from.x) / comb.cells};
    const float reach = ink.axes().from_picture(comb.tick).y;
    for (const Point foot : {from, to}) {
      field.x.include(foot.x);
      field.y.include(foot.y);
      field.y.include(foot.y + (reach < 0 ? std::min(reach, -field.pitch) : reach));
    }
    if (has_glyphs_in_cells(field, ink.blobs())) OCRC_TRY(combs_.push(field));
  }
  return OCRC_OK;
}

bool PhraseFinder::has_wall(Interval x, float y) const {
  for (const Ranked* wall = first_from(walls_.view(), x.low);
       wall != walls_.end() && wall->key <= x.high; ++wall) {
    if (wall_heights_[wall->index].holds(y)) return true;
  }
  return false;
}

uint32_t PhraseFinder::comb_of(const Blob& blob) const {
  for (uint32_t i = 0; i < combs_.size(); ++i) {
    const Field& comb = combs_[i];
    if (comb.x.holds(blob.x.middle()) && comb.y.holds(blob.y.middle()) &&
        blob.x.size() < comb.pitch)
      return i;
  }
  return kNone;
}

template <typename Visit>
void PhraseFinder::visit_neighbours(Span<Scrap> scraps, Visit visit) const {
  for (size_t i = 0; i < downwards_.size(); ++i) {
    const uint32_t a = downwards_[i].index;
    const float bottom = scraps[a].y.high + kStackedGap * text_height_;
    const size_t end = std::min(downwards_.size(), i + kMostNeighbours);
    for (size_t k = i + 1; k < end && downwards_[k].key <= bottom; ++k)
      visit(a, downwards_[k].index);
  }
}

// Leaves each scrap a chain of its own.
void PhraseFinder::mark_leaders(Span<Scrap> scraps) const {
  const auto is_flat = [&](const Scrap& scrap) {
    return scrap.y.size() <= kMostFlat * text_height_;
  };
  for (uint32_t i = 0; i < scraps.size(); ++i) scraps[i].parent = i;
  visit_neighbours(scraps, [&](uint32_t a, uint32_t b) {
    const float gap = -scraps[a].x.overlap(scraps[b].x);
    if (is_flat(scraps[a]) && is_flat(scraps[b]) && scraps[a].y.overlap(scraps[b].y) > 0 &&
        gap < kLeaderGap * text_height_)
      unite(scraps, a, b);
  });
  for (uint32_t i = 0; i < scraps.size(); ++i) scraps[i].parent = root_of(scraps, i);
  // A root comes before its chain, whose members have no more use for their `comb` yet.
  for (Scrap& scrap : scraps) scrap.comb = 0;
  for (const Scrap& scrap : scraps) ++scraps[scrap.parent].comb;
  for (Scrap& scrap : scraps) scrap.is_leader = scraps[scrap.parent].comb >= kLeastLeader;
  for (uint32_t i = 0; i < scraps.size(); ++i) {
    scraps[i].parent = i;
    scraps[i].comb = comb_of(scraps[i]);
  }
}

bool PhraseFinder::are_linked(const Scrap& a, const Scrap& b) const {
  const float gap = -a.x.overlap(b.x);
  const float taller = std::max(a.y.size(), b.y.size());
  const float shorter = std::min(a.y.size(), b.y.size());
  const float height = std::max(taller, text_height_);
  if (a.comb != kNone && a.comb == b.comb) return true;
  if (gap > kSpacedReach * height || a.is_leader || b.is_leader || a.comb != b.comb) return false;
  const float shared = a.y.overlap(b.y);
  if (gap < 0 && a.y.size() + b.y.size() - shared <= kTallestGlyph * text_height_) return true;
  if (a.is_lying() && b.is_lying() && -gap > 0.6F * std::max(a.x.size(), b.x.size()) &&
      -gap > 0.6F * text_height_ && -gap < kTallestGlyph * text_height_)
    return true;
  if (shared < shorter / 3 || taller > kMostHeightRatio * std::max(shorter, text_height_))
    return false;
  if (gap > kPhraseGap * height && !(a.may_be_spaced && b.may_be_spaced)) return false;
  const float left = std::min(a.x.high, b.x.high);
  return gap < kLeastWallGap * height ||
         !has_wall({left, left + gap}, (a.y.middle() + b.y.middle()) / 2);
}

// Zero unless the chain is in a comb, or is letters that stand evenly and far apart.
Status PhraseFinder::word_pitch_of(Span<const Scrap> scraps, Span<const Ranked> chain,
                                   float& pitch) {
  constexpr float kWordPitch = 1.45F;
  const uint32_t comb = scraps[chain[0].index].comb;
  pitch = comb != kNone ? kWordPitch * combs_[comb].pitch : 0;
  gaps_.clear();
  float height = 0;
  float width = 0;
  const Scrap* before = nullptr;
  for (const Ranked& member : chain) {
    const Scrap& scrap = scraps[member.index];
    if (!scrap.may_be_spaced || scrap.y.size() <= kMostFlat * text_height_) continue;
    if (before != nullptr) OCRC_TRY(gaps_.push({scrap.x.low - before->x.high, 0}));
    height = std::max(height, scrap.y.size());
    width += scrap.x.size();
    before = &scrap;
  }
  const float gap = quantile(gaps_, 0.4F);
  if (comb == kNone && gaps_.size() + 1 >= kLeastSpacedLetters && gap >= kLeastSpacing * height &&
      gap <= kMostSpacing * height) {
    pitch = kWordPitch * (gap + width / static_cast<float>(gaps_.size() + 1));
  }
  return OCRC_OK;
}

Status PhraseFinder::split_chain(Span<const Scrap> scraps, uint32_t first, uint32_t end) {
  const Span<Ranked> chain(members_.data() + first, end - first);
  for (Ranked& member : chain) member.key = scraps[member.index].x.low;
  sort_ranked(chain);
  float word_pitch = 0;
  OCRC_TRY(word_pitch_of(scraps, chain.view(), word_pitch));
  for (uint32_t i = first; i < end; ++i) {
    const Scrap& scrap = scraps[members_[i].index];
    const auto reach = [&] {
      return word_pitch != 0
                 ? 3 * word_pitch
                 : kPhraseGap * std::max({phrases_.back().y.size(), scrap.y.size(), text_height_});
    };
    if (i == first || scrap.x.low - phrases_.back().x.high > reach())
      OCRC_TRY(phrases_.push({{}, {}, i, 0, word_pitch}));
    phrases_.back().x.include(scrap.x);
    phrases_.back().y.include(scrap.y);
    ++phrases_.back().count;
  }
  return OCRC_OK;
}

Status PhraseFinder::find(Span<Scrap> scraps) {
  downwards_.clear();
  for (uint32_t i = 0; i < scraps.size(); ++i) OCRC_TRY(downwards_.push({scraps[i].y.low, i}));
  sort_ranked(downwards_);
  mark_leaders(scraps);
  visit_neighbours(scraps, [&](uint32_t a, uint32_t b) {
    if (are_linked(scraps[a], scraps[b])) unite(scraps, a, b);
  });
  members_.clear();
  for (uint32_t i = 0; i < scraps.size(); ++i) {
    if (!scraps[i].is_leader) OCRC_TRY(members_.push({static_cast<float>(root_of(scraps, i)), i}));
  }
  sort_ranked(members_);
  phrases_.clear();
  for (uint32_t first = 0, end = 0; first < members_.size(); first = end) {
    while (end < members_.size() && members_[end].key == members_[first].key) ++end;
    OCRC_TRY(split_chain(scraps.view(), first, end));
  }
  return OCRC_OK;
}

}  // namespace ocrc::runtime
