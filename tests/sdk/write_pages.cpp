// Usage: write_pages FORMAT PAGES.json [REPEATS]
// Writes made-up pages to standard output, so that the formats but JSON are tested with no GPU. The
// pages are an array of what `ocrc read --characters` gives, each with "picture", a file to show,
// and "file" in hexadecimal. With REPEATS, writes a batch of that many copies and prints the times.
#include <cstdlib>
#include <ctime>
#include <deque>

#include "sdk/document/linker.h"
#include "sdk/outputs/format.h"
#include "sdk/support/files.h"
#include "sdk/support/json.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

std::string from_hexadecimal(const std::string& digits) {
  std::string bytes;
  for (size_t i = 0; i < digits.size(); i += 2) {
    bytes += static_cast<char>(std::stoi(digits.substr(i, 2), nullptr, 16));
  }
  return bytes;
}

TextSpan span_from(const Json& json) {
  TextSpan span{json["text"], json["score"]};
  for (size_t i = 0; i < span.box.size(); ++i) span.box[i] = {json["box"][i][0], json["box"][i][1]};
  return span;
}

Line line_from(const Json& json) {
  Line line{span_from(json), json["vertical"], json["block"], json["row"]};
  if (json["typed"]) line.origin = Origin::kFile;
  for (const Json& word : json["words"]) {
    line.words.push_back({span_from(word)});
    for (const Json& character : word["characters"]) {
      line.words.back().characters.push_back(span_from(character));
    }
  }
  return line;
}

struct MadeUpPage {
  explicit MadeUpPage(const Json& json)
      : file(json["picture"].get<std::string>()),
        picture(file.decode(json["page"].get<int>() - 1)),
        page(page_of(file, json["page"].get<int>() - 1, picture)) {
    page.file = from_hexadecimal(json["file"]);
    page.turn = json["turn"];
    for (const Json& line : json["lines"]) page.lines.push_back(line_from(line));
    page.alone = json["alone"];
    page.replaces_hidden_text = json["replaces"];
    for (const Json& word : json["typed_words"]) page.typed_words.push_back(span_from(word));
  }

  PictureFile file;
  Picture picture;
  Page page;
};

// Unlike a clock, this leaves out the time that other programs take.
double processor_us() { return 1e6 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void write_pages(std::string_view format_name, const char* file, int repeats) {
  std::deque<MadeUpPage> pages;
  for (const Json& json : Json::parse(read_file(file))) pages.emplace_back(json);
  const Format format = std::ranges::find(kFormats, format_name, &FormatFacts::name)->format;

  const bool has_tree = facts_of(format).tree != TreeUse::kNone;

  const double began = processor_us();
  const auto writer = make_writer(format, {}, {}, print);
  const double start_us = processor_us() - began;
  double render_us = 0;
  int place = 0;
  for (int i = 0; i < repeats; ++i) {
    for (MadeUpPage& made_up : pages) {
      made_up.page.file_number = i;
      const double before = processor_us();
      PageTree tree = has_tree ? build_tree(made_up.page) : plain_tree(made_up.page);
      const std::string rendered = writer->render(made_up.page, tree);
      render_us += processor_us() - before;
      if (has_tree) settle(tree);
      writer->add(rendered, tree, ++place);
    }
  }
  writer->finish();
  progress("start {:.0f} us; each page: {:.1f} us on a worker, {:.1f} us in order", start_us,
           render_us / place, (processor_us() - began - start_us - render_us) / place);
}

}  // namespace
}  // namespace ocrc::sdk

int main(int argc, char** argv) try {
  ocrc::sdk::write_pages(argv[1], argv[2], argc > 3 ? std::atoi(argv[3]) : 1);
} catch (const ocrc::sdk::Error& error) {
  ocrc::sdk::report_error(error.what());
  return 1;
}
