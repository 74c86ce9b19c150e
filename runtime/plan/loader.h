// Chooses among a plan's variants, and makes their programs ready when they are first needed.
#pragma once

#include <cstdint>
#include <mutex>

#include "runtime/gpu/driver_cache.h"
#include "runtime/plan/variant.h"
#include "runtime/plan/verify.h"

namespace ocrc::runtime {

// The features of every variant that fits the device, since any of them may turn out to be needed.
// Fails, saying what the device lacks, if none fits.
Status required_features(const fb::Plan& plan, const PhysicalDevice& device, Features& features);

// Thread-safe once load() has returned.
class Loader {
 public:
  // Loads the first variant that fits the device and passes its self-tests. "cls" waits.
  Status load(Device& device, const VerifiedPlan& plan, const char* cache_folder, const Log& log);

  [[nodiscard]] const fb::Plan& plan() const { return *plan_; }
  [[nodiscard]] Variant& chosen() const { return *chosen_; }
  [[nodiscard]] uint32_t program_count() const;
  // The most cells in one run that every variant allows: a limit that no device changes.
  [[nodiscard]] uint32_t common_max_cells(ProgramKind kind) const;

  // Compiles and tests `program` unless that has been done.
  Status make_ready(Variant& variant, Program& program);
  // Loads the first working FP32 variant other than the chosen one; sets null if there is none.
  Status full_precision(Variant*& variant);

 private:
  Status load_first(bool only_full_precision, Variant*& loaded, Message& reasons);
  Status load_variant(Variant& variant);
  Status compile_and_test(Variant& variant, Span<Program* const> programs);
  Status refuse_known_failures(Span<Program* const> programs) const;
  void save_cache();

  Device* device_ = nullptr;
  const fb::Plan* plan_ = nullptr;
  Log log_;
  std::mutex mutex_;
  DriverCache cache_;
  Array<Variant> variants_;
  Variant* chosen_ = nullptr;
  Variant* full_precision_ = nullptr;
  bool sought_full_precision_ = false;
};

}  // namespace ocrc::runtime
