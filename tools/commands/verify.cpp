#include "tools/commands/verify.h"

#include "runtime/internals.h"
#include "sdk/engine/device.h"
#include "sdk/support/text.h"
#include "tools/common/internals.h"
#include "tools/common/plan_file.h"
#include "tools/inspect/description.h"
#include "tools/verify/comparison.h"
#include "tools/verify/integrity.h"

namespace ocrc::tools {
namespace {

std::string result_text(const sdk::Json& program) {
  if (!program["fault"].is_null()) return "FAILED: " + plain(program["fault"]);
  if (!program.contains("against")) return "passes its self-test";
  std::string text = std::format(
      "passes its self-test; its outputs and {} steps agree with {}, to {:.2g} at worst",
      plain(program["steps_compared"]), plain(program["against"]),
      program["largest_error"].get<double>());
  if (program["steps_unmatched"] == 0) return text;
  return text +
         std::format("; {} steps have no counterpart there", plain(program["steps_unmatched"]));
}

class Verifier {
 public:
  Verifier(const VerifyArguments& arguments, const fb::Plan& plan)
      : arguments_(arguments), plan_(plan) {}

  void check_file() {
    if (const std::string fault = integrity_fault(plan_); !fault.empty()) {
      sdk::fail("{} is damaged: {}.\n  Compile it again.", arguments_.plan.string(), plain(fault));
    }
    say(std::format("{} is intact: checksum, structure, SPIR-V and memory plan",
                    plain(arguments_.plan.string())));
  }

  void check_on_device() {
    const std::vector<uint32_t> variants = chosen_variants();
    const sdk::Device chosen(arguments_.device);
    load_models();
    bool any_ran = false;
    std::string heading;
    for (const uint32_t variant : variants) {
      runtime::Unique<runtime::Backend> backend =
          backend_for(*plan_.variants()->Get(variant), chosen);
      if (const std::string name = backend->info().name; std::exchange(heading, name) != name) {
        if (report_["device"].is_null()) report_["device"] = name;
        say(std::format("on {}:", name));
      }
      any_ran |= check_variant(std::move(backend), variant);
    }
    if (!any_ran && must_run()) {
      sdk::fail(
          "nothing could be run on {}.\n  Choose another device, or compile with --target host.",
          heading);
    }
  }

  void finish() {
    report_["ok"] = fault_.empty();
    if (arguments_.json) sdk::print(sdk::to_text(report_, 2));
    if (!fault_.empty()) throw sdk::Error(fault_);
  }

 private:
  bool must_run() const {
    return !arguments_.against.empty() || !arguments_.variant.empty() || arguments_.device;
  }

  void say(const std::string& line) const {
    if (!arguments_.json) sdk::print(line + "\n");
  }

  std::vector<uint32_t> chosen_variants() const {
    std::vector<uint32_t> chosen;
    std::vector<std::string> names;
    for (const fb::Variant* variant : *plan_.variants()) {
      if (arguments_.variant.empty() || arguments_.variant == variant->target()->str()) {
        chosen.push_back(names.size());
      }
      names.push_back(plain(variant->target()->str()));
    }
    if (chosen.empty()) {
      sdk::fail("the plan has no variant \"{}\".\n  Use one of: {}.", arguments_.variant,
                sdk::join(names, ", "));
    }
    return chosen;
  }

  void load_models() {
    references_ = load_references(plan_, arguments_.against);
    for (const auto& [role, reference] : references_) {
      if (reference.is_source) continue;
      sdk::note("{} is not the file that the plan's \"{}\" was compiled from: its SHA-256 differs.",
                reference.file, role);
    }
  }

  // Unless a device is named, each variant goes to one of its kind. Where there is no GPU, a
  // software device is the only way to check a GPU's variants.
  runtime::Unique<runtime::Backend> backend_for(const fb::Variant& variant,
                                                const sdk::Device& chosen) const {
    uint32_t index = chosen.info().index;
    if (!arguments_.device && variant.backend() == fb::Backend::Cpu) index = OCRC_CPU_INDEX;
    if (!arguments_.device && variant.backend() == fb::Backend::Vulkan && chosen.is_cpu())
      index = 0;
    // A value that no kernel writes is then NaN.
    const ocrc_engine_options options{.flags = OCRC_POISON_MEMORY};
    runtime::Unique<runtime::Backend> backend;
    check(chosen.devices() != nullptr ? chosen.devices()->make_backend(index, options, backend)
                                      : runtime::make_cpu_backend(index, options, backend));
    return backend;
  }

  // False if it does not fit the device.
  bool check_variant(runtime::Unique<runtime::Backend> backend, uint32_t index) {
    const fb::Variant& variant = *plan_.variants()->Get(index);
    const std::string name = plain(variant.target()->str());
    sdk::Json& report = report_["variants"].emplace_back(
        sdk::Json{{"target", name}, {"device_lacks", nullptr}, {"programs", sdk::Json::array()}});
    const std::string lack = variant.backend() == backend->kind()
                                 ? backend->unmet_needs(variant).text()
                             : variant.backend() == fb::Backend::Vulkan ? "Vulkan"
                                                                        : "a CPU's instructions";
    if (!lack.empty()) {
      report["device_lacks"] = lack;
      say(std::format("  {}: not run, since the device lacks {}", name, lack));
      return false;
    }
    VariantRun run(std::move(backend), plan_, index);
    for (const fb::Program* program : *variant.programs()) {
      const sdk::Json& result =
          report["programs"].emplace_back(check_program(run, variant, *program));
      say(std::format("  {}, {}: {}", name, plain(result["name"]), result_text(result)));
      if (!result["fault"].is_null() && fault_.empty()) {
        fault_ =
            std::format("in variant {}, {}.\n  {}", name, plain(result["fault"]), way_out(result));
      }
    }
    return true;
  }

  sdk::Json check_program(VariantRun& run, const fb::Variant& variant, const fb::Program& program) {
    sdk::Json report{{"name", program.name()->str()}, {"fault", nullptr}};
    try {
      run.load(program);
    } catch (const sdk::RuntimeError& error) {
      if (error.status() != OCRC_DRIVER_ERROR && error.status() != OCRC_UNSUPPORTED) throw;
      report["fault"] = error.what();
      return report;
    }
    std::string fault = run.self_test_fault();
    report["self_test"] = fault.empty();
    if (const auto found = references_.find(program.name()->str()); found != references_.end()) {
      const std::string divergence = compare_program(run, variant, program, found->second, report);
      if (!divergence.empty()) fault = divergence;
    }
    if (!fault.empty()) report["fault"] = fault;
    return report;
  }

  static const char* way_out(const sdk::Json& program) {
    if (program.contains("self_test") && !program.contains("against")) {
      return "Give its model with --against, to find the first layer that goes wrong.";
    }
    return program.value("is_source", true)
               ? "Update the GPU's driver or use another variant, and please report this."
               : "If that is the model that you want, compile the plan again from it.";
  }

  const VerifyArguments& arguments_;
  const fb::Plan& plan_;
  References references_;
  sdk::Json report_{{"ok", true}, {"device", nullptr}, {"variants", sdk::Json::array()}};
  std::string fault_;
};

}  // namespace

void verify_command(const VerifyArguments& arguments) {
  const PlanFile file(arguments.plan);
  Verifier verifier(arguments, file.plan());
  verifier.check_file();
  if (!arguments.no_device) verifier.check_on_device();
  verifier.finish();
}

}  // namespace ocrc::tools
