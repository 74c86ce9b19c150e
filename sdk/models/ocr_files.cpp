#include "sdk/models/ocr_files.h"

#include "compiler/pipeline.h"
#include "sdk/models/built_in.h"
#include "sdk/models/dictionary.h"
#include "sdk/models/paddle_config.h"
#include "sdk/models/routing.h"
#include "sdk/models/sha256.h"
#include "sdk/support/files.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

namespace {

constexpr const char* kImageNetMean = "0.485,0.456,0.406";
constexpr const char* kImageNetStd = "0.229,0.224,0.225";
constexpr const char* kHalves = "0.5,0.5,0.5";
constexpr int kLineHeight = 48;

// One network of a set, with its settings from every source in turn.
class Network {
 public:
  Network(OcrFiles files, std::string_view role) : Network(files, role, files.summary_of(role)) {}
  Network(OcrFiles files, std::string_view role, compiler::ModelSummary summary)
      : role_(role),
        file_(files.file_of(role)),
        content_(files.contents[role]),
        summary_(std::move(summary)),
        config_(content_.empty() ? PaddleConfig::beside(file_, role) : std::nullopt),
        settings_(role, files.settings) {
    for (const char* side : {"height", "width"}) {
      if (const int fixed = fixed_size(side); fixed > 0) {
        settings_.offer(side, std::to_string(fixed), file_.string() + ": its input's " + side);
      }
    }
    if (config_) config_->offer_to(settings_);
    settings_.offer_metadata(summary_.metadata, file_.string());
    settings_.offer_usual(usual());
  }

  Settings& settings() { return settings_; }
  const std::optional<PaddleConfig>& config() const { return config_; }

  compiler::PictureModel picture_model() {
    return {.file = file_,
            .normalisation = {settings_.choice("img_mode", "BGR", "RGB"),
                              settings_.triple("mean", 0, 1), settings_.triple("std", 0.001F, 4)},
            .height = role_ == "det" ? 0 : size("height"),
            .width = role_ == "cls" ? size("width") : 0,
            .content = content_};
  }

  // `file` may be empty; it overrides the dictionary that comes with the network.
  std::vector<std::string> dictionary(const fs::path& file) const {
    if (!file.empty()) return parse_dictionary(read_file(file), file.string());
    if (config_) return config_->dictionary();
    const auto characters = summary_.metadata.find("character");
    if (characters == summary_.metadata.end()) {
      fail(
          "{} comes with no dictionary.\n"
          "  Put its inference.yml beside it, or give --dict FILE, with one character a line.",
          file_.string());
    }
    return parse_dictionary(characters->second, file_.string());
  }

  void note_assumptions() const {
    if (config_ || settings_.assumed().empty()) return;
    note("{} has no inference.yml beside it; using PP-OCR's usual settings: {}.", file_.string(),
         settings_.assumed());
  }

  // `program` takes the place of its role in the facts' names.
  void record(const std::string& program, Provenance& provenance) const {
    provenance.add_network(program, file_, summary_, content_);
    for (const auto& [name, text] : settings_.used()) {
      provenance.facts.emplace(program + name.substr(role_.size()), text);
    }
    if (config_) provenance.files.push_back(config_->file());
  }

 private:
  // Not positive where the file leaves it open.
  int fixed_size(std::string_view side) const {
    const auto& shapes = summary_.input_shapes;
    if (shapes.size() != 1 || shapes[0].size() != 4) return -1;
    return static_cast<int>(shapes[0][side == "height" ? 2 : 3]);
  }

  int size(const char* side) {
    const int pixels = settings_.size(side);
    if (const int fixed = fixed_size(side); fixed > 0 && pixels != fixed) {
      settings_.refuse(side, std::format("{}, which {} fixes", fixed, file_.string()));
    }
    return pixels;
  }

  std::map<std::string, std::string> usual() const {
    if (role_ == "det") {
      return {{"img_mode", "BGR"}, {"mean", kImageNetMean}, {"std", kImageNetStd},
              {"thresh", "0.3"},   {"box_thresh", "0.6"},   {"unclip_ratio", "1.5"}};
    }
    // PP-LCNet's classifier has a fixed input of 80x160. The older one's is 48x192, or left open.
    if (role_ == "cls" && fixed_size("height") > 0 && fixed_size("height") != kLineHeight) {
      return {
          {"img_mode", "RGB"}, {"mean", kImageNetMean}, {"std", kImageNetStd}, {"width", "160"}};
    }
    return {{"img_mode", "BGR"}, {"mean", kHalves},
            {"std", kHalves},    {"height", std::to_string(kLineHeight)},
            {"width", "192"},    {"squeeze", "1"}};
  }

  std::string role_;
  fs::path file_;
  std::string_view content_;
  compiler::ModelSummary summary_;
  std::optional<PaddleConfig> config_;
  Settings settings_;
};

compiler::Recogniser recogniser_of(Network& rec, const fs::path& file) {
  compiler::Recogniser made{.model = rec.picture_model(),
                            .squeeze = rec.settings().read_option("squeeze")};
  made.dictionary = rec.dictionary(file);
  if (rec.settings().has("use_space_char")) {
    made.space_class = rec.settings().choice("use_space_char", "true", "false");
  } else if (file.empty() && rec.config()) {
    made.space_class.reset();  // PaddleOCR's export does not say
  }
  return made;
}

// Of the entries, not the file, whose line ends must make no difference to the plan. Nor must it
// matter whether the final space is listed.
std::string hash_of(std::vector<std::string> dictionary) {
  if (!dictionary.empty() && dictionary.back() == " ") dictionary.pop_back();
  return sha256(join(dictionary, "\n"));
}

void add_scripts(const OcrFiles& files, compiler::OcrSet& set, Provenance& provenance) {
  std::vector<Network> networks;
  for (const FurtherRec& source : files.further) {
    Network& rec = networks.emplace_back(OcrFiles{.rec = source.file}, "rec");
    set.further_recs.push_back(recogniser_of(rec, {}));
    if (source.languages.empty()) rec.note_assumptions();
  }
  const compiler::PictureModel model = script_classifier();
  const compiler::ModelSummary summary = compiler::summarise_model(model.file, model.content);
  route_scripts(split(summary.metadata.at("scripts"), ' '), files.further, set);
  if (set.scripts.empty()) return;
  set.script = model;
  provenance.add_network("script", model.file, summary, model.content);
  for (size_t i = 0; i < networks.size(); ++i) {
    const compiler::Recogniser& rec = set.further_recs[i];
    networks[i].record(rec.program, provenance);
    provenance.facts[rec.program + ".dictionary.sha256"] = hash_of(rec.dictionary);
  }
}

}  // namespace

std::vector<std::string> load_dictionary(const OcrFiles& files) {
  return Network(files, "rec").dictionary(files.dictionary);
}

compiler::PictureModel script_classifier() {
  return {.file = "script.onnx",
          .normalisation = {true, {0.5F, 0.5F, 0.5F}, {0.5F, 0.5F, 0.5F}},
          .content = built_in_script_classifier()};
}

compiler::PictureModel load_picture_model(const OcrFiles& files, std::string_view role,
                                          compiler::ModelSummary summary) {
  return Network(files, role, std::move(summary)).picture_model();
}

compiler::OcrSet load_ocr_set(const OcrFiles& files, Provenance* provenance) {
  Network det(files, "det");
  Network rec(files, "rec");
  compiler::OcrSet set{.det = det.picture_model(),
                       .rec = recogniser_of(rec, files.dictionary),
                       .pixel_threshold = det.settings().read_option("thresh"),
                       .box_threshold = det.settings().read_option("box_thresh"),
                       .unclip_ratio = det.settings().read_option("unclip_ratio")};
  Provenance unwanted;
  Provenance& sources = provenance != nullptr ? *provenance : unwanted;
  const auto account_for = [&](const char* role, const Network& network) {
    if (files.name.empty()) network.note_assumptions();
    network.record(role, sources);
  };
  account_for("det", det);
  account_for("rec", rec);
  if (!files.cls.empty()) {
    Network cls(files, "cls");
    set.cls = cls.picture_model();
    account_for("cls", cls);
  }
  if (!files.without_scripts) add_scripts(files, set, sources);
  return set;
}

compiler::Compilation prepare_ocr_files(const OcrFiles& files, compiler::CompileOptions options,
                                        Provenance* provenance) {
  Provenance own;
  Provenance& sources = provenance != nullptr ? *provenance : own;
  const compiler::OcrSet set = load_ocr_set(files, &sources);
  if (!files.name.empty()) sources.facts["model"] = files.name;
  if (!files.dictionary.empty()) sources.files.push_back(files.dictionary);
  sources.facts["dictionary.sha256"] = hash_of(set.rec.dictionary);
  options.provenance.insert(sources.facts.begin(), sources.facts.end());
  return compiler::prepare_ocr(set, options);
}

}  // namespace ocrc::sdk
