#include "sdk/reading/output.h"

namespace ocrc::sdk {

Output::Output(const ReadChoices& choices, Sink sink)
    : format_(choices.format()),
      writer_(make_writer(format_, json_detail(choices), std::move(sink))) {}

Output::Output(const ReadChoices& choices, const std::filesystem::path& file)
    : Output(choices, Sink([this](std::string_view bytes) { destination_->write(bytes); })) {
  if (destination_.emplace(file).is_terminal() && format_ == Format::kPdf) {
    throw UsageError("a PDF is not written to a terminal: give -o FILE.pdf, or redirect it");
  }
}

std::string Output::render(Page& page, ocrc_result* result, uint32_t crop) const {
  add_result(page, format_, result, crop);
  return writer_->render(page);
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
    writer_->add(outcome.rendered, ++pages_ + failures_);
  }
}

void Output::finish() {
  if (pages_ == 0) return;
  writer_->finish();
  if (destination_) destination_->commit(failures_ == 0);
}

}  // namespace ocrc::sdk
