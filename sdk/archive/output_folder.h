// The files of an archive's output folder. It replaces only what ocrc wrote and nobody has changed.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "sdk/archive/names.h"
#include "sdk/models/sha256.h"
#include "sdk/support/files.h"

namespace ocrc::sdk {

// An output while it is written. Its file is made with the first bytes, so few are open at once.
class Draft {
 public:
  // No other draft with this `label` may have bytes at the same time.
  Draft(std::filesystem::path destination, std::string_view label)
      : destination_(std::move(destination)), label_(label) {}

  void append(std::string_view bytes);
  std::string sha256() const { return hash_.digits(); }
  void commit_as(const std::filesystem::path& destination);

 private:
  const std::filesystem::path destination_;
  const std::string_view label_;
  std::optional<AtomicFile> file_;
  Sha256 hash_;
};

class OutputFolder {
 public:
  OutputFolder(const std::filesystem::path& path, Record& record, const OutputNames& names)
      : path_(path), record_(record), names_(names) {}

  // Whether the file that `plan` names is as ocrc wrote it, from that input and by that recipe.
  bool is_up_to_date(RecordEntry plan);
  // A draft that lacks pages, whose plan has no recipe, replaces no whole output.
  void put(Draft& draft, RecordEntry plan);

 private:
  enum class Author : uint8_t { kNobody, kOcrc, kOcrcThenAnother, kAnother };
  struct Occupant {
    Author author = Author::kNobody;
    FileVersion version;
    const RecordEntry* entry = nullptr;
  };

  Occupant occupant_of(const std::string& name) const;
  bool is_partial_of(const std::string& name, const std::string& source) const;
  std::string free_name_beside(const RecordEntry& plan, const std::string& tag) const;
  void remove_partial(const RecordEntry& plan) const;
  void set_aside(const RecordEntry& plan);
  std::string shown(const std::string& name) const;

  const std::filesystem::path& path_;
  Record& record_;
  const OutputNames& names_;
};

}  // namespace ocrc::sdk
