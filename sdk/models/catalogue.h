// The model sets that have names. catalogue.json lists those on the hub, with their pinned files.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sdk/models/ocr_files.h"

namespace ocrc::sdk {

inline constexpr char kDefaultModel[] = "pp-ocrv6-small";

std::vector<std::string> model_names();
bool is_model_name(const std::string& name);

// Text that changes when the set's files or settings do. Nothing is downloaded for it.
std::string model_fingerprint(const std::string& name);

// Likewise, for one of the hub's repositories.
std::string repository_fingerprint(const std::string& repository);

struct ListedRecogniser {
  std::string repository;
  std::vector<std::string> languages;  // that its dictionary fully covers, in its own scripts
  bool is_of_a_set = false;
};

// Of two that read a language, the earlier is to be preferred.
std::span<const ListedRecogniser> listed_recognisers();
// Those of a set that is on the hub.
std::vector<std::string> languages_of_set(const std::string& name);
// From $OCRC_MODEL_DIR if that is set, or else the hub. Gives the network's path.
std::filesystem::path fetch_recogniser(const std::string& repository);

// What to do about a set's orientation classifier.
enum class ClsNeed : uint8_t {
  kNone,
  kIfAvailable,  // if it cannot be downloaded, a note says so
  kRequired,     // for a build, whose result must not depend on the network's luck
};

// Unless the set is built in, its files come from $OCRC_MODEL_DIR if that is set, or else the hub.
// That folder need never hold a classifier; a note then says so.
OcrFiles fetch_named_model(const std::string& name, ClsNeed cls = ClsNeed::kRequired);

void note_going_without_cls(std::string_view reason);

}  // namespace ocrc::sdk
