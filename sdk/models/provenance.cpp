#include "sdk/models/provenance.h"

#include "sdk/models/sha256.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

void Provenance::add_network(const std::string& role, const std::filesystem::path& file,
                             const compiler::ModelSummary& summary, std::string_view content) {
  facts[role + ".name"] = file.filename().string();
  facts[role + ".sha256"] = content.empty() ? file_sha256(file) : sha256(content);
  if (content.empty()) files.push_back(file);
  if (summary.data_files.empty()) return;
  std::vector<std::string> hashes;
  for (const std::filesystem::path& data : summary.data_files) {
    hashes.push_back(file_sha256(data));
    files.push_back(data);
  }
  facts[role + ".data.sha256"] = hashes.size() == 1 ? hashes[0] : sha256(join(hashes, "\n"));
}

}  // namespace ocrc::sdk
