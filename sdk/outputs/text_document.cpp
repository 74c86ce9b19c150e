#include "sdk/outputs/text_document.h"

#include <algorithm>
#include <utility>

namespace ocrc::sdk {
namespace {

class TextWriter : public Writer {
 public:
  TextWriter(TextDocument document, Sink sink)
      : document_(std::move(document)), sink_(std::move(sink)) {}

  std::string render(const Page& page, const PageTree& tree) override {
    return document_.page(page, tree);
  }

  void add(std::string_view rendered, const PageTree& /*tree*/, int place) override {
    std::string text = std::exchange(started_, true) ? document_.between_pages : document_.opening;
    text.reserve(text.size() + rendered.size());
    const std::string numbers[] = {std::to_string(place), std::to_string(place - 1)};
    const auto is_mark = [](char c) { return c == kPlaceInBatch || c == kIndexInBatch; };
    for (size_t at = 0;
         (at = std::ranges::find_if(rendered, is_mark) - rendered.begin()) < rendered.size();) {
      text.append(rendered.substr(0, at)).append(numbers[rendered[at] - kPlaceInBatch]);
      rendered.remove_prefix(at + 1);
    }
    sink_(text.append(rendered));
  }

  void finish() override { sink_(document_.closing); }

 private:
  const TextDocument document_;
  const Sink sink_;
  bool started_ = false;
};

}  // namespace

std::unique_ptr<Writer> make_text_writer(TextDocument document, Sink sink) {
  return std::make_unique<TextWriter>(std::move(document), std::move(sink));
}

}  // namespace ocrc::sdk
