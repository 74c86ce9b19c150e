#include "runtime/plan/loader.h"

#include <algorithm>
#include <cstring>

#include "runtime/plan/self_test.h"

namespace ocrc::runtime {
namespace {

// A fault that comes and goes must not get through by luck.
constexpr uint32_t kRunsToClearDoubt = 4;

// Whether another variant could do better.
bool is_fault_of_variant(Status status) {
  return status == OCRC_UNSUPPORTED || status == OCRC_DRIVER_ERROR;
}

ocrc_variant_state state_after(Status failure, const Variant& variant) {
  if (failure == OCRC_DRIVER_ERROR) return OCRC_VARIANT_REFUSED;
  for (const Program& program : variant.programs()) {
    if (program.verdict == Verdict::kFailed) return OCRC_VARIANT_WRONG;
  }
  return OCRC_VARIANT_UNFIT;
}

}  // namespace

void Loader::Fate::set(ocrc_variant_state new_state, const char* words, const char* details) {
  state = new_state;
  reason = {};
  reason.append("%s%s", words, details);
}

Status Loader::survey(const fb::Plan& plan, Backend& backend) {
  plan_ = &plan;
  backend_ = &backend;
  if (fates_.empty()) OCRC_TRY(fates_.create(plan.variants()->size()));
  OCRC_TRY(variants_.create(fates_.size()));
  bool any_fits = false;
  for (uint32_t i = 0; i < variants_.size(); ++i) {
    OCRC_TRY(variants_[i].describe(plan, i, backend.info()));
    for (Program& program : variants_[i].programs()) {
      program.max_cells = static_cast<uint32_t>(std::min<uint64_t>(
          program.max_cells, backend.most_allocation_bytes() / program.bytes_per_cell));
    }
    const fb::Variant& spec = variants_[i].spec();
    Fate& fate = fates_[i];
    if (spec.backend() != backend.kind()) {
      // What became of it on the device that was tried first still holds.
      if (fate.state != OCRC_VARIANT_UNTRIED) continue;
      fate.set(OCRC_VARIANT_UNFIT, "it is for ",
               spec.backend() == fb::Backend::Cpu ? "the CPU" : "a Vulkan device");
    } else if (const Message unmet = backend.unmet_needs(spec); !unmet.empty()) {
      fate.set(OCRC_VARIANT_UNFIT, "the device lacks ", unmet.text());
    } else {
      fate.set(OCRC_VARIANT_UNTRIED, "it fits the device, but another variant was chosen");
      any_fits = true;
    }
  }
  return any_fits ? OCRC_OK : refuse_plan();
}

Status Loader::load(uint64_t plan_checksum, const char* cache_folder, const Log& log) {
  log_ = log;
  OCRC_TRY(backend_->recall(cache_folder, plan_checksum, variants_));
  OCRC_TRY(load_first(OCRC_VARIANT_CHOSEN, chosen_));
  return chosen_ != nullptr ? OCRC_OK : refuse_plan();
}

Status Loader::refuse_plan() const {
  const ocrc_device_info& device = backend_->info();
  const char* remedy = "`--target host` or `--target portable`, or choose another device";
  if (backend_->kind() == fb::Backend::Cpu) {
    remedy = "`--target cpu`, or choose another device";
  } else if (device.max_storage_buffers < kLeastStorageBuffers) {
    remedy = "`--target cpu` and use the CPU, since no target suits this GPU";
  } else if (device.vulkan_minor == 0) {
    remedy = "`--target host` or `--target vulkan1.0`, or choose another device";
  }
  const Status status =
      fail(OCRC_UNSUPPORTED, "no variant of this plan runs on %s. Compile it with %s.", device.name,
           remedy);
  for (const Variant& variant : variants_) {
    extend_error("\n  %s: %s", variant.name(), fates_[variant.index()].reason.text());
  }
  return status;
}

Status Loader::explain(uint32_t index, ocrc_variant_info& info) const {
  if (index >= variants_.size()) {
    return fail(OCRC_INVALID_ARGUMENT, "there is no variant %u. The plan has %zu.", index,
                variants_.size());
  }
  const std::lock_guard<std::mutex> lock(mutex_);
  info.state = fates_[index].state;
  info.name = variants_[index].name();
  static_assert(sizeof(info.reason) <= Message::kCapacity);
  std::memcpy(info.reason, fates_[index].reason.text(), sizeof(info.reason));
  info.reason[sizeof(info.reason) - 1] = '\0';
  return OCRC_OK;
}

uint32_t Loader::common_max_cells(const Program& program) const {
  uint32_t cells = UINT32_MAX;
  for (const Variant& variant : variants_) {
    const Program* namesake = variant.program(program.name());
    if (namesake != nullptr) cells = std::min(cells, namesake->spec->max_cells());
  }
  return cells;
}

Status Loader::load_first(ocrc_variant_state role, Variant*& loaded) {
  const bool for_retry = role == OCRC_VARIANT_RETRY;
  // Twice through the list, since most GPUs could also run the kernels made for another vendor's.
  for (size_t turn = 0; turn < 2 * variants_.size(); ++turn) {
    Variant& variant = variants_[turn % variants_.size()];
    const bool made_for_it = variant.spec().made_for_vendor() == backend_->info().vendor_id;
    if (made_for_it != (turn < variants_.size()) || variant.spec().backend() != backend_->kind())
      continue;
    Fate& fate = fates_[variant.index()];
    const bool untried = fate.state == OCRC_VARIANT_UNTRIED;
    if (for_retry && !(untried && variant.spec().full_precision())) continue;
    if (untried) {
      const Status status = load_variant(variant);
      if (status == OCRC_OK) {
        fate.set(role, for_retry ? "it redoes in FP32 the calls that the chosen variant fails"
                                 : "it fits the device and passes its self-test");
        loaded = &variant;
        break;
      }
      for (Program& program : variant.programs()) program.ready = false;
      backend_->unload(variant);
      if (!is_fault_of_variant(status)) return status;
      fate.set(state_after(status, variant), last_error());
    }
    log_.write(untried ? OCRC_LOG_WARNING : OCRC_LOG_INFO, "variant \"%s\" is not used on %s: %s",
               variant.name(), backend_->info().name, fate.reason.text());
  }
  save_cache();
  return OCRC_OK;
}

Status Loader::load_variant(Variant& variant) {
  Vector<Program*> wanted;
  for (Program& program : variant.programs()) {
    if (loads_at_start(*program.spec)) OCRC_TRY(wanted.push(&program));
  }
  return load_and_test(variant, wanted.view());
}

Status Loader::load_and_test(Variant& variant, Span<Program* const> programs) {
  for (const Program* program : programs) {
    if (program->verdict != Verdict::kFailed) continue;
    return fail(OCRC_UNSUPPORTED, "\"%s\" has failed its self-test", program->name());
  }
  OCRC_TRY(backend_->load(variant, programs));
  for (Program* program : programs) {
    if (program->verdict != Verdict::kPassed) {
      Unique<Context> context;  // its own, because the caller's may hold a page
      OCRC_TRY(backend_->make_context({0, 0, true}, context));
      const bool doubted = program->verdict == Verdict::kDoubted;
      for (uint32_t run = 0; run < (doubted ? kRunsToClearDoubt : 1); ++run) {
        const Status status = run_self_test(*context, *program);
        if (status == OCRC_UNSUPPORTED) {
          program->verdict = Verdict::kFailed;
          if (doubted) extend_error(", as it did on this driver before");
        }
        OCRC_TRY(status);
      }
      program->verdict = Verdict::kPassed;
    }
    program->ready = true;
  }
  return OCRC_OK;
}

void Loader::note_missing_ribs() {
  if (noted_missing_ribs_.exchange(true)) return;
  log_.write(OCRC_LOG_WARNING,
             "this plan is too old to read curved lines and comb fields. Compile it again.");
}

Status Loader::make_ready(Variant& variant, Program& program) {
  if (program.ready) return OCRC_OK;
  const std::lock_guard<std::mutex> lock(mutex_);
  if (program.ready) return OCRC_OK;
  Program* const only = &program;
  const Status status = load_and_test(variant, {&only, 1});
  Message reason;
  reason.append("%s", last_error());
  save_cache();
  if (status == OCRC_OK) return OCRC_OK;
  if (!is_fault_of_variant(status)) return fail(status, "%s", reason.text());
  Fate& fate = fates_[variant.index()];
  fate.set(fate.state, "it is used, except for pages that need ");
  fate.reason.append("\"%s\": %s", program.name(), reason.text());
  return fail(OCRC_UNSUPPORTED, "%s", reason.text());
}

Status Loader::full_precision(Variant*& variant) {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (!sought_full_precision_) {
    OCRC_TRY(load_first(OCRC_VARIANT_RETRY, full_precision_));
    sought_full_precision_ = true;
  }
  variant = full_precision_;
  return OCRC_OK;
}

void Loader::save_cache() {
  if (backend_->remember(variants_) != OCRC_OK) {
    log_.write(OCRC_LOG_WARNING, "the next start will be slow: %s", last_error());
  }
}

}  // namespace ocrc::runtime
