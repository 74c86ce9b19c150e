#include "sdk/pdf_worker/contents.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "sdk/inputs/resolution.h"

namespace ocrc::sdk {
namespace {

using pdfium::api;
using pdfium::Matrix;
using pdfium::Object;
using pdfium::ObjectType;

Matrix followed_by(const Matrix& first, const Matrix& then) {
  const ocrc_point origin = transformed(ocrc_point{first.e, first.f}, then);
  return {first.a * then.a + first.b * then.c,
          first.a * then.b + first.b * then.d,
          first.c * then.a + first.d * then.c,
          first.c * then.b + first.d * then.d,
          origin.x,
          origin.y};
}

Matrix display_matrix(pdfium::Page* page, float unit) {
  pdfium::Rectangle box{};
  api().page_box(page, &box);
  const Matrix by_turns[] = {{1, 0, 0, -1, -box.left, box.top},
                             {0, 1, 1, 0, -box.bottom, -box.left},
                             {-1, 0, 0, 1, box.right, -box.bottom},
                             {0, -1, -1, 0, box.top, box.right}};
  return followed_by(by_turns[api().page_turns(page) & 3], {.a = unit, .d = unit});
}

// What an object takes over from the form that it is in.
struct Surroundings {
  Matrix to_display;
  Area clip;
  const void* layer;
};

Area clip_of(Object* object, const Surroundings& outer) {
  Area whole = outer.clip;
  pdfium::Clip* clip = api().clip(object);
  for (int path = 0, paths = api().clip_path_count(clip); path < paths; ++path) {
    Area bounds;
    for (int i = 0, count = api().clip_segment_count(clip, path); i < count; ++i) {
      ocrc_point point{};
      api().segment_point(api().clip_segment(clip, path, i), &point.x, &point.y);
      bounds.add(transformed(point, outer.to_display));
    }
    whole = whole.within(bounds);
  }
  return whole;
}

const void* layer_of(Object* object, const void* otherwise) {
  for (int i = api().mark_count(object); i-- > 0;) {
    char16_t name[4] = {};
    unsigned long needed = 0;
    pdfium::Mark* mark = api().mark(object, i);
    api().mark_name(mark, name, sizeof(name), &needed);
    if (std::u16string_view(name, 3) == std::u16string_view(u"OC\0", 3)) return mark;
  }
  return otherwise;
}

void add_picture(const Drawn& drawn, PageContents& contents) {
  unsigned width = 0;
  unsigned height = 0;
  api().image_size(drawn.object, &width, &height);
  const Matrix& m = drawn.placement;
  const double area = std::abs(m.a * m.d - m.b * m.c) / (kPointsPerInch * kPointsPerInch);
  if (!std::isnormal(area)) return;
  const double dpi = kPointsPerInch * std::max(1.0 * width / std::hypot(m.a, m.b),
                                               1.0 * height / std::hypot(m.c, m.d));
  contents.pictures.push_back({contents.drawn.size(), 1.0 * width, 1.0 * height, dpi,
                               std::min(1.0, area / (contents.width * contents.height))});
}

// PDFium bounds how deeply forms nest.
void add_object(Object* object, const Surroundings& outer, bool has_layers,
                PageContents& contents) {
  Matrix own{};
  if (api().matrix(object, &own) == 0) own = {.a = 1, .d = 1};
  Drawn drawn{.object = object,
              .type = api().type(object),
              .placement = followed_by(own, outer.to_display),
              .clip = clip_of(object, outer),
              .layer = has_layers ? layer_of(object, outer.layer) : nullptr};
  if (drawn.type == ObjectType::kForm) {
    const Surroundings inner{drawn.placement, drawn.clip, object};
    for (int i = 0, count = api().child_count(object); i < count; ++i) {
      add_object(api().child(object, i), inner, has_layers, contents);
    }
    return;
  }
  Area bounds;
  api().bounds(object, &bounds.left, &bounds.top, &bounds.right, &bounds.bottom);
  drawn.bounds = transformed(bounds, outer.to_display).within(drawn.clip);
  if (drawn.type == ObjectType::kText) {
    const pdfium::TextMode mode = api().text_mode(object);
    drawn.is_hidden_text = mode == pdfium::TextMode::kInvisible || mode == pdfium::TextMode::kClip;
  }
  if (drawn.type == ObjectType::kImage) {
    add_picture(drawn, contents);
  } else if (!drawn.is_hidden_text) {
    contents.has_drawing = true;
  }
  contents.drawn.push_back(drawn);
}

}  // namespace

Area transformed(const Area& area, const Matrix& matrix) {
  Area bounds;
  for (const float x : {area.left, area.right}) {
    for (const float y : {area.top, area.bottom}) bounds.add(transformed(ocrc_point{x, y}, matrix));
  }
  return bounds;
}

PageContents contents_of(pdfium::Page* page, float unit, bool has_layers) {
  const Area area{0, 0, unit * api().page_width(page), unit * api().page_height(page)};
  PageContents contents{.page = page,
                        .unit = unit,
                        .width = area.right / kPointsPerInch,
                        .height = area.bottom / kPointsPerInch,
                        .area = area,
                        .to_display = display_matrix(page, unit),
                        .has_drawing = api().annotation_count(page) > 0};
  for (int i = 0, count = api().object_count(page); i < count; ++i) {
    add_object(api().object(page, i), {contents.to_display, area, nullptr}, has_layers, contents);
  }
  std::ranges::sort(contents.pictures, std::greater(), &PlacedPicture::dpi);
  return contents;
}

}  // namespace ocrc::sdk
