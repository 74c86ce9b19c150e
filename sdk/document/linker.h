// What only several pages of a file can show: furniture that repeats, the levels of headings and of
// items, and paragraphs and tables that go on. It looks a few pages ahead, and holds no more.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "sdk/document/tree.h"

namespace ocrc::sdk {

// What build_tree() keeps of a page for this.
struct PageEnds {
  int number = 0;
  bool has_prose = false;
  std::optional<Table> first_table;
  Page table_text;  // only that table's lines have any text
  std::optional<TableEnd> last_table;
};

// Whether `rest` goes on from `start`, across a column's or a page's end.
bool is_one_paragraph(const Block& start, const Block& rest);

// For one file.
class Linker {
 public:
  // A tree must stay where it is until it is settled. Both return how many more are, oldest first.
  size_t add(PageTree& tree);
  size_t settle_all();

 private:
  struct MarginText {
    std::string text;
    float top;
    float size;
    int page;
    std::vector<size_t> body;  // of a page without prose: hashes of its other rows, sorted
    Block* block;              // null once its page is settled
    bool is_apart;
    bool is_furniture;
  };
  struct HeadingStyle {
    BlockLooks looks;
    uint8_t level;
  };

  void find_repeats(PageTree& tree);
  void settle_oldest();
  void learn_heading_styles();
  const HeadingStyle* style_of(const Block& heading) const;  // null if there is none yet
  void set_levels(PageTree& tree);
  uint8_t item_level(const BlockLooks& looks, bool opens_page);
  void link(PageTree& before, PageTree& after);

  std::deque<PageTree*> open_;
  std::deque<MarginText> margins_;
  std::vector<HeadingStyle> styles_;
  std::vector<BlockLooks> list_;        // the last item of each level that is open
  std::optional<TableEnd> long_table_;  // the start of one that has gone on to the oldest page
};

// For a page that stands alone.
inline void settle(PageTree& tree) {
  Linker linker;
  linker.add(tree);
  linker.settle_all();
}

}  // namespace ocrc::sdk
