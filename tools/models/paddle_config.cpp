#include "tools/models/paddle_config.h"

#include <yaml-cpp/yaml.h>

#include <array>
#include <optional>

#include "tools/support/files.h"
#include "tools/support/messages.h"
#include "tools/support/text.h"

namespace ocrc::tools {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kDetPostProcess = "DBPostProcess";
constexpr std::string_view kRecPostProcess = "CTCLabelDecode";

class Config {
 public:
  explicit Config(fs::path file) : file_(std::move(file)) {
    try {
      root_ = YAML::Load(read_file(file_));
    } catch (const YAML::Exception& error) {
      fail("{}: line {}: {}.\n  Restore the file that came with the model.", file_.string(),
           error.mark.line + 1, error.msg);
    }
  }

  // `path` is keys joined by dots. In a list, a key is looked for in each item.
  template <typename Value>
  Value get(std::string_view path) const {
    YAML::Node node = root_;
    for (const std::string& key : split(path, '.')) {
      const std::optional<YAML::Node> next = child(node, key);
      if (!next) fail_at(path, "is missing");
      node.reset(*next);
    }
    try {
      return node.as<Value>();
    } catch (const YAML::Exception&) {
      fail_at(path, "has the wrong form");
    }
  }

  bool is_bgr() const {
    constexpr std::string_view kPath = "PreProcess.transform_ops.DecodeImage.img_mode";
    const auto mode = get<std::string>(kPath);
    if (mode != "BGR" && mode != "RGB") fail_at(kPath, "is neither BGR nor RGB");
    return mode == "BGR";
  }

  [[noreturn]] void fail_at(std::string_view path, std::string_view fault) const {
    fail("{}: {} {}.\n  Correct it, or restore the file that came with the model.", file_.string(),
         path, fault);
  }

 private:
  static std::optional<YAML::Node> child(const YAML::Node& node, const std::string& key) {
    if (node.IsMap() && node[key]) return node[key];
    if (node.IsSequence()) {
      for (const auto& item : node) {
        if (auto found = child(item, key)) return found;
      }
    }
    return std::nullopt;
  }

  fs::path file_;
  YAML::Node root_;
};

std::optional<Config> config_for(const fs::path& model, std::string_view post_process) {
  const fs::path file = config_beside(model);
  if (file.empty()) return std::nullopt;
  Config config(file);
  const auto name = config.get<std::string>("PostProcess.name");
  if (name == post_process) return config;
  if (name != kDetPostProcess && name != kRecPostProcess) {
    config.fail_at("PostProcess.name",
                   std::format("is {}; only {} is supported", name, post_process));
  }
  return std::nullopt;
}

}  // namespace

fs::path config_beside(const fs::path& model) {
  const fs::path file = model.parent_path() / "inference.yml";
  std::error_code ignored;
  return fs::exists(file, ignored) ? file : fs::path();
}

bool apply_det_config(compiler::OcrSet& set) {
  const std::optional<Config> config = config_for(set.det.file, kDetPostProcess);
  if (!config) return false;
  using Triple = std::array<float, 3>;
  set.det.normalisation = {
      .bgr = config->is_bgr(),
      .mean = config->get<Triple>("PreProcess.transform_ops.NormalizeImage.mean"),
      .deviation = config->get<Triple>("PreProcess.transform_ops.NormalizeImage.std")};
  set.pixel_threshold = config->get<float>("PostProcess.thresh");
  set.box_threshold = config->get<float>("PostProcess.box_thresh");
  set.unclip_ratio = config->get<float>("PostProcess.unclip_ratio");
  return true;
}

bool apply_rec_config(compiler::OcrSet& set) {
  const std::optional<Config> config = config_for(set.rec.file, kRecPostProcess);
  if (!config) return false;
  set.rec.normalisation.bgr = config->is_bgr();
  set.rec.height =
      config->get<std::array<int, 3>>("PreProcess.transform_ops.RecResizeImg.image_shape")[1];
  // A dictionary that was given by name stands.
  if (set.dictionary.empty()) {
    set.dictionary = config->get<std::vector<std::string>>("PostProcess.character_dict");
  }
  return true;
}

}  // namespace ocrc::tools
