#include "tools/verify/references.h"

#include <algorithm>

#include "compiler/error.h"
#include "runtime/internals.h"
#include "sdk/engine/plan_facts.h"
#include "sdk/models/catalogue.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::tools {
namespace {

constexpr const char* kWayOut =
    "\n  Give the model that the plan was compiled from; `ocrc inspect` names it.";

const fb::Program* find_program(const fb::Plan& plan, const std::string& name) {
  return runtime::find_program(*plan.variants()->Get(0), name.c_str());
}

bool is_source(const fb::Plan& plan, const std::string& role, const std::filesystem::path& file,
               const compiler::ModelSummary& summary, std::string_view content = {}) {
  sdk::Provenance own;
  own.add_network(role, file, summary, content);
  own.facts.erase(role + ".name");
  return std::ranges::includes(sdk::provenance_of(plan), own.facts);
}

compiler::InputShapes input_shapes(const fb::Program& program) {
  compiler::InputShapes shapes;
  for (const fb::Port* port : *program.ports()) {
    if (port->output() || port->shape() == nullptr) continue;
    std::vector<int64_t>& sizes = shapes[port->name()->str()];
    for (const fb::Dimension* dimension : *port->shape()) {
      sizes.push_back(runtime::is_fixed(*dimension) ? int64_t{dimension->count()} : -1);
    }
  }
  return shapes;
}

Reference network_reference(const fb::Plan& plan, const std::string& file) {
  const bool same = is_source(plan, "network", file, compiler::summarise_model(file));
  try {
    return {file, same,
            compiler::expect_of_network(file, input_shapes(*find_program(plan, "network")))};
  } catch (const compiler::UserError& error) {
    sdk::fail("{} It does not fit the plan.{}", sdk::first_line(error.what()), kWayOut);
  }
}

Reference ocr_reference(const fb::Plan& plan, sdk::OcrFiles files, const std::string& role,
                        const compiler::ModelSummary& summary) {
  files.settings = sdk::provenance_of(plan);
  const compiler::PictureModel model = sdk::load_picture_model(files, role, summary);
  return {model.file.string(), is_source(plan, role, model.file, summary, model.content),
          compiler::expect_of_ocr_network(role, model)};
}

// A network can be imported in one role at most.
void add_in_its_role(const fb::Plan& plan, const std::string& file, References& references) {
  const compiler::ModelSummary summary = compiler::summarise_model(file);
  // Each try is an import, so the role that the plan's hashes give it goes first.
  std::vector<std::string> roles(std::begin(sdk::kRoles), std::end(sdk::kRoles));
  std::ranges::stable_partition(
      roles, [&](const std::string& role) { return is_source(plan, role, file, summary); });
  std::string reasons;
  for (const std::string& role : roles) {
    if (find_program(plan, role) == nullptr || references.contains(role)) continue;
    sdk::OcrFiles files;
    files.file_of(role) = file;
    try {
      references.emplace(role, ocr_reference(plan, files, role, summary));
      return;
    } catch (const std::runtime_error& error) {
      reasons += std::format("\n  as {}: {}", role, sdk::first_line(error.what()));
    }
  }
  sdk::fail("{} fits no network that is left in the plan's OCR set.{}{}", file, reasons, kWayOut);
}

}  // namespace

References load_references(const fb::Plan& plan, const std::vector<std::string>& models) {
  References references;
  for (const std::string& model : models) {
    if (plan.ocr() == nullptr) {
      if (models.size() > 1 || sdk::is_model_name(model)) {
        sdk::fail("the plan holds a single network, not an OCR set.{}", kWayOut);
      }
      references["network"] = network_reference(plan, model);
    } else if (sdk::is_model_name(model)) {
      sdk::OcrFiles files = sdk::fetch_named_model(model, find_program(plan, "cls") != nullptr
                                                              ? sdk::ClsNeed::kIfAvailable
                                                              : sdk::ClsNeed::kNone);
      for (const char* role : sdk::kRoles) {
        if (find_program(plan, role) == nullptr || files.file_of(role).empty()) continue;
        references[role] = ocr_reference(plan, files, role, files.summary_of(role));
      }
    } else {
      add_in_its_role(plan, model, references);
    }
  }
  // Nobody has the file of the classifier of scripts.
  const compiler::PictureModel script = sdk::script_classifier();
  if (!models.empty() && find_program(plan, "script") != nullptr &&
      is_source(plan, "script", script.file, {}, script.content)) {
    references["script"] = {script.file.string(), true,
                            compiler::expect_of_ocr_network("script", script)};
  }
  return references;
}

}  // namespace ocrc::tools
