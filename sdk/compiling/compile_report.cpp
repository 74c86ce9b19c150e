#include "sdk/compiling/compile_report.h"

#include "sdk/engine/handles.h"
#include "sdk/engine/plan_facts.h"
#include "sdk/models/sha256.h"
#include "sdk/support/files.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {
namespace {

std::string size_text(uint64_t bytes) {
  return std::format("{} bytes ({:.1f} MiB)", bytes, mebibytes(static_cast<double>(bytes)));
}

Json or_null(std::optional<uint64_t> bytes) { return bytes ? Json(*bytes) : Json(); }

std::string ways_to_save(const fb::Plan& plan, bool of_memory) {
  std::string ways = "Raise the budget, or try a smaller model";
  if (of_memory && plan.ocr() != nullptr) ways += ", the --page-size that you will read";
  const auto& variants = *plan.variants();
  if (!of_memory && variants.size() > 3) ways += ", fewer targets";
  if (variants.size() > 1 && provenance_of(plan)["fallback"] == "yes") {
    ways += ", or --no-fallback to leave out the portable and CPU variants";
  }
  return ways + ".";
}

}  // namespace

void report_plan(std::span<const uint8_t> file, const Budgets& budgets, Json& report) {
  const fb::Plan& plan = *fb::GetPlan(file.data());
  std::vector<std::string> faults;
  if (budgets.max_size && file.size() > *budgets.max_size) {
    faults.push_back(std::format("the plan is {}, over --max-size of {}.", size_text(file.size()),
                                 size_text(*budgets.max_size)));
  }
  const size_t size_faults = faults.size();

  Json variants = Json::array();
  std::optional<uint64_t> most_memory;
  bool any_gpu = false;
  for (uint32_t i = 0; i < plan.variants()->size(); ++i) {
    const fb::Variant& variant = *plan.variants()->Get(i);
    Json& facts = variants.emplace_back(Json{{"target", variant.target()->str()},
                                             {"full_precision", variant.full_precision()},
                                             {"pipelines", variant.pipelines()->size()},
                                             {"memory_bytes", nullptr}});
    ocrc_memory_bound memory{.struct_size = sizeof(memory),
                             .variant_index = i,
                             .page_width = budgets.page.width,
                             .page_height = budgets.page.height};
    check(ocrc_plan_memory_bound(file.data(), file.size(), &memory));
    any_gpu = any_gpu || variant.backend() == fb::Backend::Vulkan;
    if (memory.total_bytes == 0) continue;
    facts["memory_bytes"] = memory.total_bytes;
    most_memory = std::max(most_memory.value_or(0), memory.total_bytes);
    if (budgets.max_memory && memory.total_bytes > *budgets.max_memory) {
      faults.push_back(std::format(
          "variant {} may take {} of GPU memory, over --max-memory of {}. Its weights are {:.1f} "
          "MiB.",
          variant.target()->str(), size_text(memory.total_bytes), size_text(*budgets.max_memory),
          mebibytes(static_cast<double>(memory.weight_bytes))));
    }
  }

  report["sha256"] = sha256(as_chars(file));
  report["bytes"] = file.size();
  report["max_size"] = or_null(budgets.max_size);
  report["memory_bytes"] = or_null(most_memory);
  report["max_memory"] = or_null(budgets.max_memory);
  report["page_size"] = plan.ocr() ? Json{budgets.page.width, budgets.page.height} : Json();
  report["variants"] = variants;
  report["provenance"] = provenance_of(plan);

  if (budgets.max_memory && !any_gpu) {
    fail(
        "--max-memory bounds GPU memory, and this plan is for the CPU alone.\n  Name a GPU with "
        "--target, or leave the budget out.");
  }
  if (budgets.max_memory && !most_memory) {
    fail(
        "--max-memory cannot be checked: the network has an open size, so its memory has no "
        "bound.\n  Fix the size with --shape.");
  }
  if (faults.empty()) return;
  throw OverBudget(join(faults, "\n  ") + "\n  " + ways_to_save(plan, faults.size() > size_faults));
}

}  // namespace ocrc::sdk
