// Chooses among a plan's variants, and makes their programs ready when they are first needed.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>

#include "runtime/plan/backend.h"
#include "runtime/plan/verify.h"

namespace ocrc::runtime {

// Thread-safe once load() has returned.
class Loader {
 public:
  // Finds the variants that fit. Fails, saying what the device lacks, if none does. After any
  // failure, it may start again with another kind of back end.
  Status survey(const fb::Plan& plan, Backend& backend);
  // Loads the first of them that passes its self-tests, with its programs that load at start.
  Status load(uint64_t plan_checksum, const char* cache_folder, const Log& log);

  [[nodiscard]] const fb::Plan& plan() const { return *plan_; }
  [[nodiscard]] Variant& chosen() const { return *chosen_; }
  // The most cells in one run that every variant allows a program of this name: a limit that no
  // device changes.
  [[nodiscard]] uint32_t common_max_cells(const Program& program) const;
  Status explain(uint32_t index, ocrc_variant_info& info) const;

  // Says that the plan is too old for curved lines, the first time only.
  void note_missing_ribs();

  // Compiles and tests `program` unless that has been done.
  Status make_ready(Variant& variant, Program& program);
  // Loads the first working FP32 variant other than the chosen one; sets null if there is none.
  Status full_precision(Variant*& variant);

 private:
  // What became of a variant, and why.
  struct Fate {
    ocrc_variant_state state = OCRC_VARIANT_UNTRIED;
    Message reason;

    void set(ocrc_variant_state new_state, const char* words, const char* details = "");
  };

  Status refuse_plan() const;
  // `role` is the state that the loaded variant gets.
  Status load_first(ocrc_variant_state role, Variant*& loaded);
  Status load_variant(Variant& variant);
  Status load_and_test(Variant& variant, Span<Program* const> programs);
  void save_cache();

  Backend* backend_ = nullptr;
  const fb::Plan* plan_ = nullptr;
  Log log_;
  mutable std::mutex mutex_;
  Array<Variant> variants_;
  Array<Fate> fates_;  // one for each variant
  Variant* chosen_ = nullptr;
  Variant* full_precision_ = nullptr;
  bool sought_full_precision_ = false;
  std::atomic<bool> noted_missing_ribs_{false};
};

}  // namespace ocrc::runtime
