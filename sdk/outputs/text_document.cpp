#include "sdk/outputs/text_document.h"

#include <utility>

namespace ocrc::sdk {
namespace {

class TextWriter : public Writer {
 public:
  TextWriter(TextDocument document, Sink sink)
      : document_(std::move(document)), sink_(std::move(sink)) {}

  std::string render(const Page& page) override { return document_.page(page); }

  void add(std::string_view rendered, int place) override {
    std::string text = std::exchange(started_, true) ? document_.between_pages : document_.opening;
    text.reserve(text.size() + rendered.size());
    const std::string number = std::to_string(place);
    for (size_t at = 0; (at = rendered.find(kPlaceInBatch)) != std::string_view::npos;) {
      text.append(rendered.substr(0, at)).append(number);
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
