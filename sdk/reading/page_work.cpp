#include "sdk/reading/page_work.h"

#include "sdk/options/read_options.h"
#include "sdk/support/stopwatch.h"

namespace ocrc::sdk {
namespace {

struct Unwanted : std::exception {};

}  // namespace

Input open_input(const std::filesystem::path& path, std::optional<double> dpi) {
  Input input{.name = path.string()};
  try {
    input.file = blaming_the_picture([&] { return std::make_shared<PictureFile>(path, dpi); });
  } catch (const PageError& error) {
    input.failure = error;
  }
  return input;
}

Result read_images(const Engine& engine, Images images, const ReadChoices& choices) {
  const ocrc_read_options options = runtime_options(choices);
  if (!choices.recognize_only) return engine.read(images[0], options);
  return engine.recognize(images.data(), static_cast<uint32_t>(images.size()), options);
}

PageWork::PageWork(std::shared_ptr<const Recipe> recipe, std::vector<Sheet> sheets)
    : recipe_(std::move(recipe)), sheets_(std::move(sheets)), room_(*recipe_->pixels) {}

void PageWork::decode(const std::function<bool()>& wanted) {
  if (!sheets_[0].input.file) return images_.push_back(sheets_[0].input.pixels);
  const Stopwatch decoding;
  const auto decode_sheet = [&](const Sheet& sheet) {
    return sheet.input.file->decode(sheet.index, [&](uint64_t pixels) {
      if (recipe_->admit) recipe_->admit(*sheet.input.file, sheet.index, pixels);
      if (&sheet != sheets_.data()) return;
      // Room for all at once, or two of these could each wait for what the other holds.
      for (const Sheet& other : std::span(sheets_).subspan(1)) {
        pixels += other.input.file->pixel_count(other.index);
      }
      const Stopwatch waiting;
      room_.wait_to_grow(pixels);
      decode_us_ -= waiting.microseconds();
      if (!wanted()) throw Unwanted();
    });
  };
  try {
    for (const Sheet& sheet : sheets_) {
      pictures_.push_back(blaming_the_picture([&] { return decode_sheet(sheet); }));
      images_.push_back(pictures_.back().image());
    }
  } catch (const Unwanted&) {
    return;
  }
  decode_us_ += decoding.microseconds();
}

void PageWork::read(std::span<Outcome> outcomes) const {
  const Sheet& first = sheets_[0];
  const bool alone = sheets_.size() == 1;
  Result result =
      blaming_the_page(alone && first.input.file ? first.input.file->page_name(first.index) : "",
                       [&] { return recipe_->read(images_); });
  outcomes[0].decode_us = decode_us_;
  for (uint32_t i = 0; i < sheets_.size(); ++i) {
    Page page = page_of(i);
    outcomes[i].width = page.width;
    outcomes[i].height = page.height;
    outcomes[i].dpi = page.dpi;
    if (!recipe_->render) continue;
    outcomes[i].rendered = recipe_->render(page, result.get(), alone ? 0 : i + 1);
  }
  if (!recipe_->render) outcomes[0].result = std::move(result);
}

Page PageWork::page_of(size_t place) const {
  const Sheet& sheet = sheets_[place];
  const ocrc_image& image = images_[place];
  Page page = sheet.input.file ? sdk::page_of(*sheet.input.file, sheet.index, pictures_[place])
                               : sdk::page_of(image);
  page.file = sheet.input.name;
  page.file_number = sheet.input_number;
  return page;
}

}  // namespace ocrc::sdk
