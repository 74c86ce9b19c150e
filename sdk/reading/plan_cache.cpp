#include "sdk/reading/plan_cache.h"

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

}  // namespace

EngineMaker named_model(const std::string& name) {
  return
      [name](const Device& device, const ocrc_engine_options& options, std::vector<uint8_t>& plan) {
        const OcrFiles files = fetch_named_model(name);
        const std::string facts = device_facts(device.info());
        const fs::path cached = cached_plan_path(files, device.is_cpu() ? "cpu" : facts);
        try {
          return Engine::from_file(cached, options);
        } catch (const RuntimeError& error) {
          if (error.status() != OCRC_FILE_ERROR && error.status() != OCRC_BAD_PLAN) throw;
        }

        note("compiling {} for {}; later runs will reuse the result.", name, device.info().name);
        plan = prepare_ocr_files(files, {.targets = {compiler::target_for_device(facts)}}).plan();
        store_cached_plan(cached, plan);
        return Engine::from_memory(plan.data(), plan.size(), options);
      };
}

}  // namespace ocrc::sdk
