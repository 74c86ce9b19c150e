#include "runtime/plan/loader.h"

#include <algorithm>

#include "runtime/plan/requirements.h"
#include "runtime/plan/self_test.h"

namespace ocrc::runtime {
namespace {

// The reason why a variant does not fit; empty if it does.
Message misfit(const fb::Variant& variant, const PhysicalDevice& device) {
  const Message unmet = unmet_needs(variant, device);
  Message reason;
  if (!unmet.empty()) reason.append("the device lacks %s", unmet.text());
  return reason;
}

void add_reason(Message& reasons, const fb::Variant& variant, const char* reason) {
  reasons.append("\n  %s: %s", variant.target()->c_str(), reason);
}

Status no_variant(const PhysicalDevice& device, const Message& reasons) {
  return fail(OCRC_UNSUPPORTED,
              "no variant of this plan runs on %s. Compile it with `--target host` or `--target "
              "portable`, or choose another device.%s",
              device.info.name, reasons.text());
}

// Whether another variant could do better.
bool is_fault_of_variant(Status status) {
  return status == OCRC_UNSUPPORTED || status == OCRC_DRIVER_ERROR;
}

}  // namespace

Status required_features(const fb::Plan& plan, const PhysicalDevice& device, Features& features) {
  Message reasons;
  bool any_fits = false;
  for (const fb::Variant* variant : *plan.variants()) {
    if (const Message reason = misfit(*variant, device); !reason.empty()) {
      add_reason(reasons, *variant, reason.text());
    } else {
      any_fits = true;
      add_features(*variant, features);
    }
  }
  return any_fits ? OCRC_OK : no_variant(device, reasons);
}

Status Loader::load(Device& device, const VerifiedPlan& plan, const char* cache_folder,
                    const Log& log) {
  device_ = &device;
  plan_ = plan.root;
  log_ = log;
  OCRC_TRY(variants_.create(plan_->variants()->size()));
  for (uint32_t i = 0; i < variants_.size(); ++i) variants_[i].describe(*plan_, i, device.info());
  OCRC_TRY(cache_.open(device, cache_folder, plan.checksum, program_count()));
  Message reasons;
  OCRC_TRY(load_first(false, chosen_, reasons));
  return chosen_ != nullptr ? OCRC_OK : no_variant(device.physical(), reasons);
}

uint32_t Loader::program_count() const { return plan_->variants()->size() * kProgramKinds; }

uint32_t Loader::common_max_cells(ProgramKind kind) const {
  uint32_t cells = UINT32_MAX;
  for (Variant& variant : variants_) {
    const fb::Program* program = variant.program(kind).spec;
    if (program != nullptr) cells = std::min(cells, program->max_cells());
  }
  return cells;
}

Status Loader::load_first(bool only_full_precision, Variant*& loaded, Message& reasons) {
  for (Variant& variant : variants_) {
    if (&variant == chosen_ || (only_full_precision && !variant.spec().full_precision())) continue;
    Message reason = misfit(variant.spec(), device_->physical());
    const bool fits = reason.empty();
    if (fits) {
      const Status status = load_variant(variant);
      if (status == OCRC_OK) {
        loaded = &variant;
        break;
      }
      variant.unload();
      if (!is_fault_of_variant(status)) return status;
      reason.append("%s", last_error());
    }
    log_.write(fits ? OCRC_LOG_WARNING : OCRC_LOG_INFO, "variant \"%s\" is not used on %s: %s",
               variant.name(), device_->info().name, reason.text());
    add_reason(reasons, variant.spec(), reason.text());
  }
  save_cache();
  return OCRC_OK;
}

Status Loader::load_variant(Variant& variant) {
  Program* const ocr[] = {&variant.program(ProgramKind::kDet), &variant.program(ProgramKind::kRec)};
  Program* const network = &variant.program(ProgramKind::kNetwork);
  const auto programs =
      plan_->ocr() != nullptr ? Span<Program* const>(ocr, 2) : Span<Program* const>(&network, 1);
  OCRC_TRY(refuse_known_failures(programs));
  Stream stream;
  OCRC_TRY(stream.create(*device_, 0));
  OCRC_TRY(variant.upload_weights(stream));
  return compile_and_test(variant, programs);
}

Status Loader::refuse_known_failures(Span<Program* const> programs) const {
  for (const Program* program : programs) {
    if (cache_.verdict(program->id) != Verdict::kFailed) continue;
    return fail(OCRC_UNSUPPORTED, "\"%s\" failed its self-test on this driver before",
                program->name());
  }
  return OCRC_OK;
}

Status Loader::compile_and_test(Variant& variant, Span<Program* const> programs) {
  OCRC_TRY(variant.create_pipelines(*device_, cache_.pipelines(), programs));
  for (Program* program : programs) {
    if (cache_.verdict(program->id) != Verdict::kPassed) {
      Context context;  // its own, because the caller's may hold a page
      OCRC_TRY(context.create(*device_, {0, program_count()}));
      const Status status = run_self_test(context, *program);
      if (status == OCRC_UNSUPPORTED) cache_.set_verdict(program->id, Verdict::kFailed);
      OCRC_TRY(status);
      cache_.set_verdict(program->id, Verdict::kPassed);
    }
    program->ready = true;
  }
  return OCRC_OK;
}

Status Loader::make_ready(Variant& variant, Program& program) {
  if (program.ready) return OCRC_OK;
  const std::lock_guard<std::mutex> lock(mutex_);
  if (program.ready) return OCRC_OK;
  Program* const only = &program;
  Status status = refuse_known_failures({&only, 1});
  if (status == OCRC_OK) status = compile_and_test(variant, {&only, 1});
  Message reason;
  reason.append("%s", last_error());
  save_cache();
  if (status == OCRC_OK) return OCRC_OK;
  return fail(is_fault_of_variant(status) ? OCRC_UNSUPPORTED : status, "%s", reason.text());
}

Status Loader::full_precision(Variant*& variant) {
  const std::lock_guard<std::mutex> lock(mutex_);
  if (!sought_full_precision_) {
    Message reasons;
    OCRC_TRY(load_first(true, full_precision_, reasons));
    sought_full_precision_ = true;
  }
  variant = full_precision_;
  return OCRC_OK;
}

void Loader::save_cache() {
  if (cache_.save() != OCRC_OK) {
    log_.write(OCRC_LOG_WARNING, "the next start will be slow: %s", last_error());
  }
}

}  // namespace ocrc::runtime
