// A page's ruled lines and pictures, in the frame of its horizontal text.
#pragma once

#include "runtime/ocr/order/shape.h"

namespace ocrc::runtime {

class Marks {
 public:
  Status place(Span<const ocrc_mark> marks, const PageShape& shape, const Frame& frame);

  // Takes the lines that lie in each picture out of the zone, and leaves one item in their stead.
  Status gather_labels(Span<Item>& zone);
  // What such an item stands for.
  [[nodiscard]] Span<Item> labels_of(const Item& item) const;

  // Whether a rule that lies within `ys` runs over all of `xs`.
  [[nodiscard]] bool has_rule_across(Interval xs, Interval ys) const;
  // Whether rules that lie within `xs` run down most of `ys`.
  [[nodiscard]] bool has_rule_down(Interval xs, Interval ys) const;
  // Whether a picture overlaps this area, and text may go on past it: it has text beside it, or it
  // leaves the gutter at `x` clear.
  [[nodiscard]] bool has_inset(Interval xs, Interval ys, float x) const;

 private:
  struct Picture {
    Interval xs, ys;
    bool is_backdrop;  // there is prose on it
    bool has_text_beside;
    uint32_t first_label, end_label;
  };

  void join_rules();
  static void judge(Picture& picture, Span<Item> zone);

  Vector<Item> rules_;  // those along the rows, from top to bottom
  Vector<Item> uprights_;
  Vector<Picture> pictures_;
  Vector<Item> labels_;
};

}  // namespace ocrc::runtime
