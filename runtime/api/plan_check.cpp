#include "runtime/api/plan_check.h"

#include <cstring>

#include "runtime/backends/cpu/verify.h"
#include "runtime/ocr/stages.h"
#include "schemas/checksum.h"

namespace ocrc::runtime {
namespace {

constexpr size_t kWord = sizeof(uint64_t);

Fault check_contents(const fb::Plan& plan) {
  OCRC_RULES(check_variants(plan));
  if (plan.ocr() != nullptr) OCRC_RULES(check_settings(*plan.ocr()));
  for (const fb::Variant* variant : *plan.variants()) {
#if OCRC_WITH_CPU
    if (variant->backend() == fb::Backend::Cpu) OCRC_RULES(cpu::check_variant(plan, *variant));
#endif
    if (plan.ocr() != nullptr) {
      OCRC_RULES(Stages::check_programs(*plan.ocr(), *variant));
    } else {
      const fb::Program* network = find_program(*variant, kNetworkProgram);
      OCRC_RULE(network != nullptr && !takes_pictures(*network) && loads_at_start(*network),
                "a variant lacks a program");
    }
  }
  return nullptr;
}

Status damaged(const char* name, Fault fault) {
  return fail(OCRC_BAD_PLAN, "%s is damaged: %s. Copy or compile it again.", name, fault);
}

// It relies on nothing else, which a newer format may have changed. 0 if it cannot be read.
uint32_t format_version(Span<const uint8_t> body) {
  flatbuffers::Verifier verifier(body.data(), body.size());
  if (verifier.VerifyOffset(0) == 0) return 0;
  const auto* root = flatbuffers::GetRoot<flatbuffers::Table>(body.data());
  constexpr flatbuffers::voffset_t kField = fb::Plan::VT_FORMAT_VERSION;
  const bool readable = root->VerifyTableStart(verifier) &&
                        root->VerifyField<uint32_t>(verifier, kField, sizeof(uint32_t));
  return readable ? root->GetField<uint32_t>(kField, 0) : 0;
}

Status verify_body(Span<const uint8_t> body, const char* name, VerifiedPlan& plan) {
  if (body.size() >= FLATBUFFERS_MAX_BUFFER_SIZE) return damaged(name, "it is too large");
  constexpr auto kNewest = static_cast<uint32_t>(fb::FormatVersion::MAX);
  if (const uint32_t version = format_version(body); version > kNewest) {
    return fail(OCRC_BAD_PLAN,
                "%s is in format %u, and this runtime reads up to format %u. Update the runtime, "
                "or compile the plan again with this version of ocrc.",
                name, version, kNewest);
  }
  flatbuffers::Verifier verifier(body.data(), body.size());
  if (!fb::VerifyPlanBuffer(verifier)) return damaged(name, "its structure is invalid");
  const fb::Plan* root = fb::GetPlan(body.data());
  if (const Fault fault = check_contents(*root)) return damaged(name, fault);
  plan.root = root;
  return OCRC_OK;
}

}  // namespace

bool checksum_holds(Span<const uint8_t> file, const VerifiedPlan& plan) {
  return checksum(file.data(), file.size() - kWord) == plan.checksum;
}

Status refuse_damaged(const char* name) {
  return damaged(name, "it is cut short or its checksum is wrong");
}

Status verify_plan(Span<const uint8_t> file, const char* name, VerifiedPlan& plan) {
  OCRC_TRY(verify_structure(file, name, plan));
  return checksum_holds(file, plan) ? OCRC_OK : refuse_damaged(name);
}

Status verify_structure(Span<const uint8_t> file, const char* name, VerifiedPlan& plan) {
  if (file.size() < 2 * kWord || !fb::PlanBufferHasIdentifier(file.data())) {
    return fail(OCRC_BAD_PLAN, "%s is not an ocrc plan. Make one with `ocrc compile`.", name);
  }
  const size_t body = file.size() - kWord;
  std::memcpy(&plan.checksum, file.data() + body, kWord);
  if (body % kWord != 0) return refuse_damaged(name);
  const Status status = verify_body({file.data(), body}, name, plan);
  // Damage explains any other fault.
  return status == OCRC_OK || checksum_holds(file, plan) ? status : refuse_damaged(name);
}

}  // namespace ocrc::runtime
