// The files beside a model that hold its weights.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>

namespace ocrc::compiler {

class ExternalData {
 public:
  explicit ExternalData(std::filesystem::path model) : model_(std::move(model)) {}

  // The `size` bytes that a tensor's "location", "offset" and "length" point to.
  // Throws UserError for a file outside the model's folder.
  std::string read(const std::map<std::string, std::string>& entries, uint64_t size);

  [[nodiscard]] const std::set<std::filesystem::path>& files() const { return files_; }

 private:
  [[nodiscard]] std::filesystem::path locate(const std::string& location) const;

  std::filesystem::path model_;
  std::set<std::filesystem::path> files_;
};

}  // namespace ocrc::compiler
