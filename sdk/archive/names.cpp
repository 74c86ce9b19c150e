#include "sdk/archive/names.h"

#include <unistd.h>

#include <algorithm>
#include <climits>

#include "sdk/models/sha256.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

namespace fs = std::filesystem;

std::string owner_key(const std::string& source, const std::string& wanted) {
  return source + '\0' + wanted;
}

size_t longest_name_in(const fs::path& folder) {
  const long stated = pathconf(folder.c_str(), _PC_NAME_MAX);
  return stated > 0 ? std::min<size_t>(stated, NAME_MAX) : NAME_MAX;
}

}  // namespace

std::string wanted_name(const ArchiveSource& source, Format format) {
  const FormatFacts& facts = facts_of(format);
  if (facts.extensions[0].empty()) return std::format("{}.{}.txt", source.mirror, facts.name);
  if (format_by_extension(source.mirror) == format) return source.mirror;
  return source.mirror + std::string(facts.extensions[0]);
}

OutputNames::OutputNames(const fs::path& folder, const Record& record,
                         std::span<const ArchiveSource> sources, std::span<const Format> formats)
    : folder_(folder), record_(record), longest_name_(longest_name_in(folder)) {
  std::unordered_set<std::string> owners;
  for (const ArchiveSource& source : sources) {
    taken_.insert({name_key(source.location), name_key(source.target)});
    for (fs::path above = fs::path(source.mirror).parent_path(); !above.empty();) {
      taken_.insert(name_key(above.string()));
      above = above.parent_path();
    }
    for (const Format format : formats) {
      owners.insert(owner_key(source.location, wanted_name(source, format)));
    }
  }
  for (const auto& [key, entry] : record.entries()) {
    const std::string owner = owner_key(entry.source, entry.wanted);
    // Whatever the record says, an output lies in its input's mirrored folder.
    const bool in_place =
        fs::path(entry.name).parent_path() == fs::path(entry.wanted).parent_path();
    if (in_place && owners.contains(owner) && taken_.insert(key).second)
      earlier_[owner] = entry.name;
  }
}

std::string OutputNames::choose(const ArchiveSource& source, Format format) {
  const std::string wanted = wanted_name(source, format);
  if (const auto earlier = earlier_.find(owner_key(source.location, wanted));
      earlier != earlier_.end()) {
    return earlier->second;
  }
  for (size_t& number = numbers_tried_[name_key(tagged(wanted, ""))];;) {
    std::string name = tagged(wanted, ++number == 1 ? "" : std::format("~{}", number));
    if (is_taken(name) || belongs_to_another(name, source)) continue;
    taken_.insert(name_key(name));
    return name;
  }
}

// An input that has only been moved, or copied, is not another.
bool OutputNames::belongs_to_another(const std::string& name, const ArchiveSource& source) const {
  const RecordEntry* entry = record_.find(name);
  std::error_code ignored;
  if (entry == nullptr || !fs::exists(fs::symlink_status(folder_ / entry->name, ignored))) {
    return false;
  }
  if (entry->name != name || entry->wanted.empty()) return true;
  return entry->source != source.location && entry->input.sha256 != sha256_of_content(source.path);
}

std::string OutputNames::tagged(const std::string& name, const std::string& tag) const {
  const fs::path path = name;
  const std::string ending = tag + path.extension().string();
  std::string stem = path.stem().string();
  if (stem.size() + ending.size() > longest_name_) {
    size_t size = longest_name_ - std::min(longest_name_, ending.size());
    while (size > 0 && (stem[size] & 0xC0) == 0x80) --size;  // not within a character of UTF-8
    stem.resize(size);
  }
  return (path.parent_path() / (stem + ending)).string();
}

}  // namespace ocrc::sdk
