#include "sdk/outputs/pdf/page_tree.h"

#include <algorithm>
#include <stdexcept>

namespace ocrc::sdk {
namespace {

constexpr int kMaxDepth = 1024;  // PDFium's
const Object::Rectangle kLetter{0, 0, 612, 792};

// The page or node whose entry counts for this page. Null if there is none.
Object holder_of(Object node, const std::string& key) {
  for (int depth = 0; depth < kMaxDepth && node.isDictionary(); ++depth) {
    if (!at(node, key).isNull()) return node;
    node = at(node, "/Parent");
  }
  return Object::newNull();
}

void add_pages(QPDF& pdf, const Object& node, int depth, QPDFObjGen::set& seen, Objects& pages) {
  Object kids = at(node, "/Kids");
  if (!kids.isArray() || depth > kMaxDepth || !seen.add(node.getObjGen())) {
    throw std::runtime_error("its tree of pages is damaged");
  }
  for (int i = 0; i < kids.getArrayNItems(); ++i) {
    Object kid = kids.getArrayItem(i);
    if (!kid.isDictionary()) {
      kid = Object::newDictionary({{"/Parent", node},
                                   {"/MediaBox", Object::newArray(kLetter)},
                                   {"/Resources", Object::newDictionary()}});
    }
    if (kid.hasKey("/Kids")) {
      add_pages(pdf, kid, depth + 1, seen, pages);
      continue;
    }
    if (!kid.isIndirect() || !seen.add(kid.getObjGen())) {
      kids.setArrayItem(i, kid = pdf.makeIndirectObject(kid.shallowCopy()));
    }
    kid.replaceKey("/Type", Object::newName("/Page"));
    pages.push_back(kid);
  }
}

Object::Rectangle box_or(const Object& page, const std::string& key, Object::Rectangle otherwise) {
  const Object::Rectangle box = inherited(page, key).getArrayAsRectangle();
  return box.llx < box.urx && box.lly < box.ury ? box : otherwise;
}

}  // namespace

Objects pages_of(QPDF& pdf) {
  Objects pages;
  QPDFObjGen::set seen;
  add_pages(pdf, shared_entry(pdf, pdf.getRoot(), "/Pages"), 0, seen, pages);
  return pages;
}

void set_pages(QPDF& pdf, const Objects& pages) {
  Object root = at(pdf.getRoot(), "/Pages");
  for (const char* key : {"/Resources", "/MediaBox", "/CropBox", "/Rotate"}) {
    for (Object page : pages) {
      if (at(page, key).isNull())
        page.replaceKey(key, shared_entry(pdf, holder_of(page, key), key));
    }
    root.removeKey(key);
  }
  for (Object page : pages) page.replaceKey("/Parent", root);
  root.replaceKey("/Kids", Object::newArray(pages));
  root.replaceKey("/Count", Object::newInteger(std::ssize(pages)));
}

Object inherited(const Object& page, const std::string& key) {
  return at(holder_of(page, key), key);
}

Object::Rectangle visible_area(const Object& page) {
  const Object::Rectangle media = box_or(page, "/MediaBox", kLetter);
  const Object::Rectangle crop = box_or(page, "/CropBox", media);
  return {std::max(media.llx, crop.llx), std::max(media.lly, crop.lly),
          std::min(media.urx, crop.urx), std::min(media.ury, crop.ury)};
}

QPDFMatrix displayed_to_page(const Object& page) {
  const Object::Rectangle area = visible_area(page);
  const auto quarters = static_cast<int>(integer_or(inherited(page, "/Rotate"), 0) / 90 % 4);
  QPDFMatrix matrix;
  matrix.translate(area.llx, area.lly);
  matrix.scale(area.urx - area.llx, area.ury - area.lly);
  matrix.translate(0.5, 0.5);
  matrix.rotatex90((quarters + 4) % 4 * 90);
  matrix.translate(-0.5, -0.5);
  return matrix;
}

Object label_at(const NumberTree& labels, long long index) {
  const auto after = labels.upper_bound(index);
  if (after == labels.begin()) return Object::newNull();
  const auto& [first, range] = *std::prev(after);
  Object label = Object::newDictionary(entries(range));
  label.replaceKey("/St", Object::newInteger(integer_or(at(range, "/St"), 1) + index - first));
  return label;
}

}  // namespace ocrc::sdk
