// The inference.yml that PaddleOCR exports beside a model.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sdk/models/settings.h"

namespace YAML {
class Node;
}

namespace ocrc::sdk {

// Empty when there is none.
std::filesystem::path config_beside(const std::filesystem::path& model);

// A key that is needed and missing is an error.
class PaddleConfig {
 public:
  // Several networks may share a folder, so a config for another role counts as none.
  static std::optional<PaddleConfig> beside(const std::filesystem::path& model,
                                            std::string_view role);

  const std::filesystem::path& file() const { return file_; }
  void offer_to(Settings& settings) const;
  std::vector<std::string> dictionary() const;

 private:
  explicit PaddleConfig(std::filesystem::path file);

  // `path` is keys joined by dots. In a list, a key is looked for in each item.
  std::optional<YAML::Node> find(std::string_view path) const;
  // A scalar's text, or those of a list's items.
  std::vector<std::string> texts(const std::string& path, const std::string& flag) const;
  void offer(Settings& settings, const std::string& key, const std::string& path) const;
  // Each of `keys` takes the item in its place; an empty one takes none.
  void offer_items(Settings& settings, const std::vector<std::string>& keys,
                   const std::string& path) const;
  void offer_normalisation(Settings& settings) const;
  [[noreturn]] void fail_at(std::string_view path, std::string_view fault,
                            const std::string& flag = "") const;

  std::filesystem::path file_;
  std::shared_ptr<const YAML::Node> root_;
  std::string post_process_;
};

}  // namespace ocrc::sdk
