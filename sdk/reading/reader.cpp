#include "sdk/reading/reader.h"

#include <algorithm>
#include <thread>

#include "sdk/models/sha256.h"
#include "sdk/reading/plan_cache.h"

namespace ocrc::sdk {

std::unique_ptr<Session> open_reader(SessionOptions options, const ModelChoice& model,
                                     bool verbose) {
  options.maker = named_model(model);
  auto session = std::make_unique<Session>(options);
  if (session->engine().info().reads_text == 0) {
    fail(
        "{} holds a single network, not an OCR set.\n"
        "  Run it with `ocrc run`, or compile a set with --det and --rec.",
        options.plan.string());
  }
  for (const ocrc_variant_info& variant : variants_of(session->engine())) {
    if (verbose) note("variant {}: {}", variant.name, variant.reason);
  }
  return session;
}

std::string reader_fingerprint(const std::filesystem::path& plan, const ModelChoice& model) {
  return plan.empty() ? fingerprint_of(model) : file_sha256(plan);
}

unsigned reading_threads(size_t devices, uint32_t cpu_threads) {
  if (cpu_threads != 0) return cpu_threads;
  // Enough to keep a GPU fed, even from few cores: a thread spends much of its time waiting for it.
  constexpr size_t kLeastForDevice = 4;
  return std::max<size_t>(kLeastForDevice * devices, std::thread::hardware_concurrency());
}

}  // namespace ocrc::sdk
