// The name of each output in an archive. No two collide, and each stays the same from run to run.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "sdk/archive/sources.h"
#include "sdk/outputs/format.h"

namespace ocrc::sdk {

// a.png becomes a.png.txt, and so cannot meet a.jpg's. a.pdf stays a.pdf.
std::string wanted_name(const ArchiveSource& source, Format format);

// Names start at the output folder.
class OutputNames {
 public:
  OutputNames(const std::filesystem::path& folder, const Record& record,
              std::span<const ArchiveSource> sources, std::span<const Format> formats);

  // The wanted name; or if that belongs to something else, one such as a.png~2.txt.
  std::string choose(const ArchiveSource& source, Format format);
  // With `tag` before the extension, and shortened to what the disk allows.
  std::string tagged(const std::string& name, const std::string& tag) const;
  bool is_taken(const std::string& name) const { return taken_.contains(name_key(name)); }

 private:
  bool belongs_to_another(const std::string& name, const ArchiveSource& source) const;

  const std::filesystem::path& folder_;
  const Record& record_;
  size_t longest_name_;
  std::unordered_set<std::string> taken_;                  // by inputs, folders and outputs
  std::unordered_map<std::string, std::string> earlier_;   // by source and wanted name
  std::unordered_map<std::string, size_t> numbers_tried_;  // by name_key()
};

}  // namespace ocrc::sdk
