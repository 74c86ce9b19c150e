#include "tools/commands/verify.h"

#include "runtime/internals.h"
#include "sdk/engine/handles.h"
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
    runtime::Instance::Reference instance;
    if (const ocrc_status status = runtime::Instance::create(instance); status != OCRC_OK) {
      if (must_run() || status == OCRC_INVALID_ARGUMENT) throw sdk::RuntimeError(status);
      say("not run, since there is no device: " + sdk::first_line(ocrc_error_message()));
      return;
    }
    const runtime::PhysicalDevice& physical = physical_device(*instance, arguments_.device);
    report_["device"] = physical.info.name;
    load_models();
    say(std::format("on {}:", physical.info.name));
    bool any_ran = false;
    for (const uint32_t variant : variants) any_ran |= check_variant(*instance, physical, variant);
    if (!any_ran && must_run()) {
      sdk::fail(
          "nothing could be run on {}.\n  Choose another device, or compile with --target host.",
          physical.info.name);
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

  // False if it does not fit the device.
  bool check_variant(runtime::Instance& instance, const runtime::PhysicalDevice& physical,
                     uint32_t index) {
    const fb::Variant& variant = *plan_.variants()->Get(index);
    const std::string name = plain(variant.target()->str());
    sdk::Json& report = report_["variants"].emplace_back(
        sdk::Json{{"target", name}, {"device_lacks", nullptr}, {"programs", sdk::Json::array()}});
    if (const runtime::Message lack = runtime::unmet_needs(variant, physical); !lack.empty()) {
      report["device_lacks"] = lack.text();
      say(std::format("  {}: not run, since the device lacks {}", name, lack.text()));
      return false;
    }
    VariantRun run(instance, physical, plan_, index);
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
