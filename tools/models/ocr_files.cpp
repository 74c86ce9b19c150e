#include "tools/models/ocr_files.h"

#include "compiler/pipeline.h"
#include "tools/models/dictionary.h"
#include "tools/models/paddle_config.h"
#include "tools/support/files.h"
#include "tools/support/messages.h"
#include "tools/support/sha256.h"
#include "tools/support/text.h"

namespace ocrc::tools {

namespace fs = std::filesystem;

namespace {

constexpr compiler::Normalisation kImageNetBgr{
    .bgr = true, .mean = {0.485F, 0.456F, 0.406F}, .deviation = {0.229F, 0.224F, 0.225F}};
constexpr int kLineHeight = 48;
constexpr int kOlderClsWidth = 192;

// PP-LCNet's classifier has a fixed input of 80x160. The older one's is 48x192, or left open.
compiler::PictureModel classifier(const fs::path& file) {
  const auto shapes = compiler::summarise_model(file).input_shapes;
  const bool fixed = shapes.size() == 1 && shapes[0].size() == 4 && shapes[0][2] > 0;
  if (!fixed || shapes[0][2] == kLineHeight) {
    return {.file = file, .height = kLineHeight, .width = kOlderClsWidth};
  }
  compiler::PictureModel model{.file = file,
                               .normalisation = kImageNetBgr,
                               .height = static_cast<int>(shapes[0][2]),
                               .width = static_cast<int>(shapes[0][3])};
  model.normalisation.bgr = false;
  return model;
}

std::vector<std::string> dictionary_in_metadata(const fs::path& rec) {
  const auto metadata = compiler::summarise_model(rec).metadata;
  const auto characters = metadata.find("character");
  if (characters == metadata.end()) {
    fail(
        "{} comes with no dictionary.\n"
        "  Put its inference.yml beside it, or give --dict FILE, with one character a line.",
        rec.string());
  }
  return parse_dictionary(characters->second, rec.string());
}

}  // namespace

std::vector<fs::path> source_files(const OcrFiles& files) {
  return {files.det, config_beside(files.det), files.rec, config_beside(files.rec),
          files.cls, files.dictionary};
}

compiler::OcrSet load_ocr_set(const OcrFiles& files) {
  compiler::OcrSet set{.det = {.file = files.det, .normalisation = kImageNetBgr},
                       .rec = {.file = files.rec, .height = kLineHeight},
                       .squeeze = files.squeeze};
  if (!files.cls.empty()) set.cls = classifier(files.cls);
  if (!files.dictionary.empty()) {
    set.dictionary = parse_dictionary(read_file(files.dictionary), files.dictionary.string());
  }
  apply_rec_config(set);
  if (set.dictionary.empty()) set.dictionary = dictionary_in_metadata(files.rec);
  if (!apply_det_config(set)) {
    note(
        "{} has no inference.yml beside it; using PP-OCR's usual settings: BGR with ImageNet's "
        "mean and deviation, thresh {}, box_thresh {}, unclip_ratio {}.",
        files.det.string(), set.pixel_threshold, set.box_threshold, set.unclip_ratio);
  }
  return set;
}

compiler::Compilation prepare_ocr_files(const OcrFiles& files, compiler::CompileOptions options) {
  if (!files.name.empty()) options.provenance["model"] = files.name;
  record_source("det", files.det, options);
  record_source("rec", files.rec, options);
  if (!files.cls.empty()) record_source("cls", files.cls, options);
  const compiler::OcrSet set = load_ocr_set(files);
  // Of the entries, not the file, whose line ends must make no difference to the plan.
  options.provenance["dictionary.sha256"] = sha256(join(set.dictionary, "\n"));
  return compiler::prepare_ocr(set, options);
}

void record_source(const std::string& role, const fs::path& file,
                   compiler::CompileOptions& options) {
  options.provenance["compiler"] = "ocrc " OCRC_VERSION;
  options.provenance[role + ".name"] = file.filename().string();
  options.provenance[role + ".sha256"] = file_sha256(file);
}

}  // namespace ocrc::tools
