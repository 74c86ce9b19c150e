// The model sets that have names. catalogue.json lists those on the hub, with their pinned files.
#pragma once

#include <string>
#include <vector>

#include "sdk/models/ocr_files.h"

namespace ocrc::sdk {

inline constexpr char kDefaultModel[] = "pp-ocrv6-small";

std::vector<std::string> model_names();
bool is_model_name(const std::string& name);

// Text that changes when the set's files or settings do. Nothing is downloaded for it.
std::string model_fingerprint(const std::string& name);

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
