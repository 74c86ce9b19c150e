#include "runtime/backends/vulkan/backend.h"

#include "runtime/backends/vulkan/requirements.h"

namespace ocrc::runtime {

VulkanBackend::VulkanBackend(Instance& instance, uint32_t device,
                             const ocrc_engine_options& options)
    : instance_(instance.share()),
      physical_(instance.devices()[device]),
      options_{options.wait, options.timeout_ms, options.flags} {}

Message VulkanBackend::unmet_needs(const fb::Variant& variant) const {
  return runtime::unmet_needs(variant, physical_);
}

Status VulkanBackend::open(const fb::Plan& plan) {
  Features features;
  for (const fb::Variant* variant : *plan.variants()) {
    if (variant->backend() == kind() && unmet_needs(*variant).empty())
      add_features(*variant, features);
  }
  shared_.program_count = program_count(plan);
  OCRC_TRY(shared_.variants.create(plan.variants()->size()));
  return shared_.device.open(instance_->share(), physical_, features, options_);
}

Status VulkanBackend::recall(const char* folder, uint64_t plan_checksum, Span<Variant> variants) {
  OCRC_TRY(cache_.open(shared_.device, folder, plan_checksum, shared_.program_count));
  for (const Variant& variant : variants) {
    for (Program& program : variant.programs()) program.verdict = cache_.verdict(program.id);
  }
  return OCRC_OK;
}

Status VulkanBackend::remember(Span<Variant> variants) {
  for (const Variant& variant : variants) {
    for (const Program& program : variant.programs()) {
      cache_.set_verdict(program.id,
                         program.verdict == Verdict::kFailed ? Verdict::kDoubted : program.verdict);
    }
  }
  return cache_.save();
}

Status VulkanBackend::load(const Variant& variant, Span<Program* const> programs) {
  VulkanVariant& loaded = shared_.variants[variant.index()];
  if (!loaded.is_loaded()) OCRC_TRY(loaded.load(shared_.device, variant));
  return loaded.create_pipelines(shared_.device, cache_.pipelines(), programs);
}

Status VulkanBackend::make_context(const ContextOptions& options, Unique<Context>& context) {
  Unique<VulkanContext> made;
  OCRC_TRY(make(made));
  OCRC_TRY(made->create(shared_, options));
  context = std::move(made);
  return OCRC_OK;
}

Status VulkanBackend::make_frame(size_t size, Unique<FrameMemory>& frame) {
  Unique<VulkanFrame> made;
  OCRC_TRY(make(made));
  // The host reads the pixels too, so it must cache them.
  OCRC_TRY(made->buffer.create(
      shared_.device, round_up<uint64_t>(size + kPortSlack, kBindingAlignment), Memory::kReadback));
  made->bytes = made->buffer.mapped();
  frame = std::move(made);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
