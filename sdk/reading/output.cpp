#include "sdk/reading/output.h"

#include "sdk/models/sha256.h"
#include "sdk/outputs/base64.h"

namespace ocrc::sdk {
namespace {

namespace fs = std::filesystem;

std::string as_data_url(int /*place*/, std::string_view png) {
  std::string url = "data:image/png;base64,";
  append_base64(url, png);
  return url;
}

std::string percent_encoded(const std::string& name) {
  std::string url;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain =
        byte < 0x80 && (std::isalnum(byte) != 0 || c == '.' || c == '-' || c == '_');
    url += is_plain ? std::string(1, c) : std::format("%{:02X}", byte);
  }
  return url;
}

// Not a pipe or a device.
bool is_plain_file(const fs::path& file) {
  std::error_code ignored;
  return !file.empty() && file != "-" && !fs::is_other(file, ignored) &&
         file.parent_path() != "/dev";
}

}  // namespace

FigureStore figures_beside(const fs::path& document,
                           const std::function<void(const fs::path& file)>& announce) {
  return [folder = fs::path(document).replace_extension(".figures"), announce](
             int place, std::string_view png) {
    const std::string name = std::format("page-{}-{:.16}.png", place, sha256(png));
    if (announce) announce(folder / name);
    make_folder(folder);
    write_file(folder / name, png);
    return percent_encoded(folder.filename().string()) + '/' + name;
  };
}

Output::Output(const ReadChoices& choices, Sink sink, const FigureStore& store)
    : format_(choices.format()),
      writer_(make_writer(format_, json_detail(choices),
                          !choices.figures ? FigureStore()
                          : store          ? store
                                           : as_data_url,
                          std::move(sink))) {}

Output::Output(const ReadChoices& choices, const fs::path& file)
    : Output(choices, Sink([this](std::string_view bytes) { destination_->write(bytes); }),
             is_plain_file(file) ? figures_beside(file) : FigureStore()) {
  if (destination_.emplace(file).is_terminal() && format_ == Format::kPdf) {
    throw UsageError("a PDF is not written to a terminal: give -o FILE.pdf, or redirect it");
  }
}

std::string Output::render(const Page& page, const PageTree& tree) const {
  return writer_->render(page, tree);
}

void Output::add(const Outcome& outcome) {
  if (outcome.failure) {
    ++failures_;
    if (!outcome.source.file) return;
    Page page = source_of(*outcome.source.file, outcome.page - 1);
    page.file = outcome.source.name;
    page.file_number = outcome.input;
    writer_->add_unread(page);
  } else {
    writer_->add(outcome.rendered, outcome.tree, ++pages_ + failures_);
  }
}

void Output::finish() {
  if (pages_ == 0) return;
  writer_->finish();
  if (destination_) destination_->commit(failures_ == 0);
}

}  // namespace ocrc::sdk
