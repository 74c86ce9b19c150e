#include "sdk/pdf_worker/visibility.h"

#include <unordered_set>

#include "sdk/pdf_worker/drawing.h"

namespace ocrc::sdk {
namespace {

using pdfium::api;

constexpr float kLeastCover = 3;  // points
// A layer is taken to be off when this many of its objects have left no mark, and none has.
constexpr int kEnoughUnseen = 16;

struct Colour {
  explicit Colour(pdfium::Object* object) {
    api().fill_colour(object, &red, &green, &blue, &alpha);
  }
  unsigned red = 0, green = 0, blue = 0, alpha = 255;
};

bool is_opaque_box(const Drawn& drawn) {
  constexpr int kMostSegments = 6;
  if (drawn.type != pdfium::ObjectType::kPath ||
      std::min(drawn.bounds.width(), drawn.bounds.height()) < kLeastCover) {
    return false;
  }
  int fills = 0;
  int strokes = 0;
  api().path_mode(drawn.object, &fills, &strokes);
  return fills != 0 && api().segment_count(drawn.object) <= kMostSegments &&
         api().has_transparency(drawn.object) == 0;
}

}  // namespace

Visibility::Visibility(const PageContents& page, pdfium::Text* characters)
    : page_(page), characters_(characters) {
  for (size_t i = 0; i < page.drawn.size(); ++i) {
    if (is_opaque_box(page.drawn[i])) boxes_.push_back(i);
  }
}

bool Visibility::shows(size_t drawn, ocrc_point centre) {
  if (drawn != current_) {
    const auto [entry, is_new] = unseen_.try_emplace(current_ = drawn);
    unseen_of_current_ = &entry->second;
    if (is_new && !page_.drawn[drawn].is_hidden_text) study(drawn);
  }
  return page_.drawn[drawn].clip.holds(centre) &&
         std::ranges::none_of(*unseen_of_current_,
                              [&](const Area& area) { return area.holds(centre); });
}

void Visibility::study(size_t index) {
  const Drawn& text = page_.drawn[index];
  const Colour colour(text.object);
  // Some programs lay their reading over a scan in a colour that is wholly clear.
  if (text.is_flat() || colour.alpha == 0) return;
  const bool is_white = (colour.red & colour.green & colour.blue) == 255;
  if ((is_white || text.layer != nullptr) && !is_under_picture(index) &&
      (is_in_hidden_layer(text) || (is_white && is_unseen(text, text.bounds)))) {
    return unseen_of_current_->push_back(page_.area);
  }
  for (auto box = std::ranges::upper_bound(boxes_, index); box != boxes_.end(); ++box) {
    const Area& cover = page_.drawn[*box].bounds;
    const Area covered = cover.grown(-1).within(text.bounds);
    if (covered.width() > 0 &&
        covered.height() > std::min(text.bounds.width(), text.bounds.height()) / 2 &&
        is_unseen(text, covered)) {
      unseen_of_current_->push_back(cover);
    }
  }
}

// Text may be covered and then drawn again. PDFium gives only the first, which must stand for both.
bool Visibility::is_unseen(const Drawn& text, const Area& area) {
  if (!repeats_) {
    std::unordered_set<pdfium::Object*> given;
    for (int i = api().character_count(characters_); i-- > 0;)
      given.insert(api().character_object(characters_, i));
    repeats_.emplace();
    for (const Drawn& drawn : page_.drawn) {
      if (drawn.type == pdfium::ObjectType::kText && !given.contains(drawn.object))
        repeats_->push_back(&drawn);
    }
  }
  std::vector objects = {text.object};
  for (const Drawn* repeat : *repeats_) {
    if (repeat->bounds.holds(text.bounds.centre())) objects.push_back(repeat->object);
  }
  return leaves_no_mark(page_, objects, area);
}

bool Visibility::is_in_hidden_layer(const Drawn& text) {
  if (text.layer == nullptr) return false;
  int& unseen = unseen_in_layer_[text.layer];
  if (unseen >= 0 && unseen < kEnoughUnseen) {
    unseen = is_unseen(text, text.bounds) ? unseen + 1 : -1;
  }
  return unseen > 0;
}

bool Visibility::is_under_picture(size_t index) const {
  return std::ranges::any_of(page_.pictures, [&](const PlacedPicture& picture) {
    return picture.drawn > index &&
           page_.drawn[picture.drawn].bounds.holds(page_.drawn[index].bounds.centre());
  });
}

}  // namespace ocrc::sdk
