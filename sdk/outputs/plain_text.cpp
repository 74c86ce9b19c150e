// The rows as they are printed, with an empty line between blocks and a form feed between pages.
#include "sdk/outputs/text_document.h"

namespace ocrc::sdk {
namespace {

class PlainWriter : public Writer {
 public:
  explicit PlainWriter(Sink sink) : sink_(std::move(sink)) {}

  std::string render(const Page& /*page*/, const PageTree& tree) override { return text_of(tree); }

  void add(std::string_view rendered, const PageTree& tree, int /*place*/) override {
    const bool needs_feed = std::exchange(started_, true) && !tree.is_plain;
    sink_(std::string(needs_feed ? "\f" : "").append(rendered));
  }

  void finish() override {}

 private:
  const Sink sink_;
  bool started_ = false;
};

}  // namespace

std::string text_of(const PageTree& tree) {
  std::string text;
  bool follows_item = false;
  for (const Block& block : tree.blocks) {
    if (block.rows.empty()) continue;
    const bool is_item = !block.marker.empty();
    if (!text.empty() && !tree.is_plain && !(is_item && follows_item)) text += '\n';
    follows_item = is_item;
    for (const BlockRow& row : block.rows) text.append(row.text).push_back('\n');
  }
  return text;
}

std::unique_ptr<Writer> make_plain_writer(Sink sink) {
  return std::make_unique<PlainWriter>(std::move(sink));
}

}  // namespace ocrc::sdk
