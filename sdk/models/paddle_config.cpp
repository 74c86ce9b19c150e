#include "sdk/models/paddle_config.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>

#include "sdk/models/dictionary.h"
#include "sdk/support/files.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

namespace {

constexpr std::string_view kDet = "DBPostProcess";
constexpr std::string_view kRec = "CTCLabelDecode";
constexpr std::string_view kOlderCls = "ClsPostProcess";
constexpr std::string_view kCls = "Topk";

std::string_view role_of(std::string_view post_process) {
  if (post_process == kDet) return "det";
  if (post_process == kRec) return "rec";
  return post_process == kCls || post_process == kOlderCls ? "cls" : "";
}

std::string step(const char* path) { return std::string("PreProcess.transform_ops.") + path; }

std::optional<YAML::Node> child(const YAML::Node& node, const std::string& key) {
  if (node.IsMap() && node[key]) return node[key];
  if (node.IsSequence()) {
    for (const auto& item : node) {
      if (auto found = child(item, key)) return found;
    }
  }
  return std::nullopt;
}

// It is a number, or a quotient such as "1./255.".
bool is_one_in_255(const std::string& scale) {
  const auto number = [](const std::string& text) { return YAML::Node(text).as<double>(0); };
  const std::vector<std::string> parts = split(scale, '/');
  return std::abs(255 * number(parts[0]) / (parts.size() > 1 ? number(parts[1]) : 1) - 1) < 1e-3;
}

}  // namespace

fs::path config_beside(const fs::path& model) {
  const fs::path file = model.parent_path() / "inference.yml";
  std::error_code ignored;
  return fs::exists(file, ignored) ? file : fs::path();
}

PaddleConfig::PaddleConfig(fs::path file) : file_(std::move(file)) {
  try {
    root_ = std::make_shared<YAML::Node>(YAML::Load(with_line_feeds(read_file(file_))));
  } catch (const YAML::Exception& error) {
    fail("{}: line {}: {}.\n  Restore the file that came with the model.", file_.string(),
         error.mark.line + 1, error.msg);
  }
  post_process_ = find("PostProcess.Topk") ? kCls : join(texts("PostProcess.name", ""), ",");
}

std::optional<PaddleConfig> PaddleConfig::beside(const fs::path& model, std::string_view role) {
  const fs::path file = config_beside(model);
  if (file.empty()) return std::nullopt;
  PaddleConfig config(file);
  const std::string_view own = role_of(config.post_process_);
  if (own.empty()) {
    config.fail_at("PostProcess.name", std::format("is {}; only {}, {} and {} are supported",
                                                   config.post_process_, kDet, kRec, kOlderCls));
  }
  return own == role ? std::optional(config) : std::nullopt;
}

std::optional<YAML::Node> PaddleConfig::find(std::string_view path) const {
  YAML::Node node = *root_;
  for (const std::string& key : split(path, '.')) {
    const std::optional<YAML::Node> next = child(node, key);
    if (!next) return std::nullopt;
    node.reset(*next);
  }
  return node;
}

std::vector<std::string> PaddleConfig::texts(const std::string& path,
                                             const std::string& flag) const {
  const std::optional<YAML::Node> node = find(path);
  if (!node || node->IsNull()) fail_at(path, "is missing", flag);
  if (node->IsScalar()) return {node->Scalar()};
  if (!node->IsSequence()) fail_at(path, "has the wrong form", flag);
  std::vector<std::string> items;
  for (const YAML::Node& item : *node) {
    if (!item.IsScalar()) {
      fail_at(path,
              std::format("has an item {} that YAML does not read as text; it needs quotes",
                          items.size() + 1),
              flag);
    }
    items.push_back(item.Scalar());
  }
  return items;
}

void PaddleConfig::fail_at(std::string_view path, std::string_view fault,
                           const std::string& flag) const {
  fail("{}: {} {}.\n  Correct it, {}or restore the file that came with the model.", file_.string(),
       path, fault, flag.empty() ? "" : "give " + flag + ", ");
}

void PaddleConfig::offer(Settings& settings, const std::string& key,
                         const std::string& path) const {
  if (settings.has(key)) return;
  settings.offer(key, join(texts(path, settings.flag_of(key)), ","), file_.string() + ": " + path);
}

void PaddleConfig::offer_items(Settings& settings, const std::vector<std::string>& keys,
                               const std::string& path) const {
  for (size_t i = 0; i < keys.size(); ++i) {
    if (keys[i].empty() || settings.has(keys[i])) continue;
    const std::vector<std::string> items = texts(path, settings.flag_of(keys[i]));
    if (items.size() != keys.size()) fail_at(path, "has the wrong form", settings.flag_of(keys[i]));
    settings.offer(keys[i], items[i],
                   std::format("{}: item {} of {}", file_.string(), i + 1, path));
  }
}

void PaddleConfig::offer_normalisation(Settings& settings) const {
  const std::string scale = step("NormalizeImage.scale");
  const bool replaced = settings.has("mean") && settings.has("std");
  if (!replaced && find(scale) && !find(scale)->IsNull() &&
      !is_one_in_255(join(texts(scale, ""), ","))) {
    fail_at(scale, "is not 1/255", settings.flag_of("mean") + " and " + settings.flag_of("std"));
  }
  offer(settings, "mean", step("NormalizeImage.mean"));
  offer(settings, "std", step("NormalizeImage.std"));
}

void PaddleConfig::offer_to(Settings& settings) const {
  if (post_process_ == kCls) {
    offer_items(settings, {"width", "height"}, step("ResizeImage.size"));
    offer_normalisation(settings);
    settings.offer("img_mode", "RGB", file_.string());
    return;
  }
  offer(settings, "img_mode", step("DecodeImage.img_mode"));
  if (post_process_ == kDet) {
    offer_normalisation(settings);
    for (const std::string key : {"thresh", "box_thresh", "unclip_ratio"}) {
      offer(settings, key, "PostProcess." + key);
    }
  } else if (post_process_ == kOlderCls) {
    offer_items(settings, {"", "height", "width"}, step("ClsResizeImg.image_shape"));
  } else {
    offer_items(settings, {"", "height", ""}, step("RecResizeImg.image_shape"));
    for (const char* path : {"PostProcess.use_space_char", "Global.use_space_char"}) {
      if (find(path)) offer(settings, "use_space_char", path);
    }
  }
}

std::vector<std::string> PaddleConfig::dictionary() const {
  constexpr const char* kPath = "PostProcess.character_dict";
  std::vector<std::string> entries = texts(kPath, "--dict");
  for (std::string& entry : entries) {
    // yaml-cpp gives the escapes \_ and \N as Latin-1.
    if (entry == "\xA0" || entry == "\x85") entry.insert(0, "\xC2");
    if (!is_utf8(entry)) {
      fail_at(kPath, std::format("has an item {} that is not UTF-8", &entry - entries.data() + 1));
    }
  }
  return entries;
}

}  // namespace ocrc::sdk
