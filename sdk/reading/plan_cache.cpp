#include "sdk/reading/plan_cache.h"

#include <functional>
#include <optional>
#include <set>
#include <vector>

#include "compiler/pipeline.h"
#include "sdk/models/catalogue.h"
#include "sdk/models/sha256.h"
#include "sdk/modules/modules.h"
#include "sdk/support/cache.h"
#include "sdk/support/files.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

namespace {

constexpr size_t kPlansKept = 12;

// A network's config and external data lie in its folder.
std::string fingerprint_of_folder(const fs::path& network) {
  std::set<std::string> files;
  std::error_code ignored;
  for (const auto& entry : fs::recursive_directory_iterator(network.parent_path(), ignored)) {
    if (entry.is_regular_file(ignored) && entry.path().extension() != ".ocrplan") {
      files.insert(entry.path().filename().string() + file_sha256(entry.path()));
    }
  }
  return join({files.begin(), files.end()}, " ");
}

// The name changes with the models' contents, the device and this build of the compiler.
fs::path cached_plan_path(const OcrFiles& files, std::string_view device_facts) {
  std::string key(device_facts);
  for (const fs::path& binary : compiler_binaries()) key += file_sha256(binary);
  for (const fs::path& network : {files.det, files.rec, files.cls}) {
    if (files.contents.empty() && !network.empty()) key += fingerprint_of_folder(network);
  }
  for (const FurtherRec& rec : files.further) {
    // The user's own may lie among any number of other files.
    key += (rec.languages.empty() ? fingerprint_of_rec : fingerprint_of_folder)(rec.file);
    key += join(rec.languages, ",");
  }
  return cache_folder() / "plans" / std::format("{}-{:.16}.ocrplan", files.name, sha256(key));
}

// A cache that cannot be written gives a note, not an error.
void store_cached_plan(const fs::path& path, std::span<const uint8_t> plan) {
  try {
    make_folder(path.parent_path());
    write_file(path, as_chars(plan));
  } catch (const Error& error) {
    note("{} Set OCRC_CACHE_DIR to another folder, or every run will compile.",
         first_line(error.what()));
  }
  keep_newest(path.parent_path(), ".ocrplan", kPlansKept);
}

std::optional<Engine> open_cached_plan(const fs::path& path, const ocrc_engine_options& options) {
  try {
    return Engine::from_file(path, options);
  } catch (const RuntimeError& error) {
    if (error.status() != OCRC_FILE_ERROR && error.status() != OCRC_BAD_PLAN) throw;
    return std::nullopt;
  }
}

Engine open_named_model(const ModelChoice& model, const Device& device,
                        const ocrc_engine_options& options, std::vector<uint8_t>& plan) {
  check_languages(model.languages);
  OcrFiles files = fetch_named_model(model.name, ClsNeed::kIfAvailable);
  add_languages(model.languages, files);
  const std::string facts = device_facts(device.info());
  fs::path cached = cached_plan_path(files, device.is_cpu() ? "cpu" : facts);
  // Named after the CLS that would not compile, so that another one is tried.
  const fs::path without_cls = fs::path(cached).replace_extension(".no-cls.ocrplan");
  if (auto engine = open_cached_plan(cached, options)) return std::move(*engine);
  if (auto engine = open_cached_plan(without_cls, options)) {
    note_going_without_cls(files.cls.string() + " did not compile.");
    return std::move(*engine);
  }

  note("compiling {} for {}; later runs will reuse the result.", model.name, device.info().name);
  const auto compile = [&] {
    return prepare_ocr_files(files, {.targets = {compiler::target_for_device(facts)}}).plan();
  };
  try {
    plan = compile();
  } catch (const std::bad_alloc&) {
    throw;  // which is no fault of CLS
  } catch (const std::exception& error) {
    if (files.cls.empty()) throw;
    files.cls.clear();
    plan = compile();
    note_going_without_cls(first_line(error.what()));
    cached = without_cls;
  }
  store_cached_plan(cached, plan);
  return Engine::from_memory(plan.data(), plan.size(), options);
}

}  // namespace

EngineMaker named_model(const ModelChoice& model) {
  return std::bind_front(open_named_model, model);
}

}  // namespace ocrc::sdk
