#include "sdk/models/catalogue.h"

#include "sdk/models/built_in.h"
#include "sdk/models/hub.h"
#include "sdk/models/sha256.h"
#include "sdk/support/files.h"
#include "sdk/support/json.h"
#include "sdk/support/messages.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

namespace {

const Json& catalogue() {
  static const Json parsed = Json::parse(
#include "catalogue.json.inc"
  );
  return parsed;
}

const Json& files_of(const std::string& repository) {
  return catalogue().at("repositories").at(repository).at("files");
}

fs::path fetch_file(const std::string& repository, const std::string& name) {
  if (const auto folder = environment_variable("OCRC_MODEL_DIR")) {
    const fs::path path = fs::path(*folder) / repository / name;
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) fail("{} is missing.", path.string());
    return path;
  }
  return fetch_from_hub(
      {.repository = catalogue().at("owner").get<std::string>() + "/" + repository,
       .revision = catalogue().at("repositories").at(repository).at("revision"),
       .name = name,
       .sha256 = files_of(repository).at(name)});
}

// Fetches all of a repository's files, and returns the network's path.
fs::path fetch_network(const std::string& repository) {
  fs::path network;
  for (const auto& file : files_of(repository).items()) {
    const fs::path path = fetch_file(repository, file.key());
    if (path.extension() == ".onnx") network = path;
  }
  return network;
}

std::string folder_advice() {
  return std::format(
      "  Set OCRC_MODEL_DIR to a folder that holds these files, from huggingface.co/{}:",
      catalogue().at("owner").get<std::string>());
}

std::string file_list(const std::string& repository, std::string_view remark = "") {
  std::string list;
  for (const auto& file : files_of(repository).items()) {
    list += std::format("\n    {}/{}{}", repository, file.key(), remark);
  }
  return list;
}

std::string way_out(const Json& set) {
  std::string advice = folder_advice();
  for (const std::string_view role : kRoles) {
    advice += file_list(set.at(role), role == "cls" ? " (optional)" : "");
  }
  return advice +
         std::format("\n  Or use --model {}, which is built in and reads printed Latin text.",
                     kBuiltInModel);
}

void check_model_name(const std::string& name) {
  if (!is_model_name(name)) {
    fail("\"{}\" is not a model name.\n  Use one of: {}.", name, join(model_names(), ", "));
  }
}

}  // namespace

std::vector<std::string> model_names() {
  std::vector<std::string> names;
  for (const auto& set : catalogue().at("sets").items()) names.push_back(set.key());
  names.emplace_back(kBuiltInModel);
  return names;
}

bool is_model_name(const std::string& name) {
  return name == kBuiltInModel || catalogue().at("sets").contains(name);
}

std::string model_fingerprint(const std::string& name) {
  check_model_name(name);
  std::string text = name;
  if (name == kBuiltInModel) {
    for (const auto& [role, content] : built_in_model().contents) text += sha256(content);
    return text;
  }
  const Json& set = catalogue().at("sets").at(name);
  text += set.dump();
  for (const std::string_view role : kRoles) text += repository_fingerprint(set.at(role));
  return text;
}

std::string repository_fingerprint(const std::string& repository) {
  const auto folder = environment_variable("OCRC_MODEL_DIR");
  std::string text = catalogue().at("repositories").at(repository).dump();
  for (const auto& file : files_of(repository).items()) {
    const fs::path path = fs::path(folder.value_or("")) / repository / file.key();
    if (std::error_code ignored; folder && fs::exists(path, ignored)) text += file_sha256(path);
  }
  return text;
}

std::span<const ListedRecogniser> listed_recognisers() {
  static const std::vector<ListedRecogniser> all = [] {
    std::vector<ListedRecogniser> listed;
    for (const auto& entry : catalogue().at("languages").items()) {
      const auto uses_it = [&](const Json& set) { return set.at("rec") == entry.key(); };
      listed.push_back({entry.key(), split(entry.value().get<std::string>(), ' '),
                        std::ranges::any_of(catalogue().at("sets"), uses_it)});
    }
    return listed;
  }();
  return all;
}

std::vector<std::string> languages_of_set(const std::string& name) {
  const std::string repository = catalogue().at("sets").at(name).at("rec");
  return std::ranges::find(listed_recognisers(), repository, &ListedRecogniser::repository)
      ->languages;
}

fs::path fetch_recogniser(const std::string& repository) {
  try {
    return fetch_network(repository);
  } catch (const Error& error) {
    fail("{}\n{}{}", error.what(), folder_advice(), file_list(repository));
  }
}

OcrFiles fetch_named_model(const std::string& name, ClsNeed cls) {
  check_model_name(name);
  if (name == kBuiltInModel) return built_in_model();
  const Json& set = catalogue().at("sets").at(name);
  OcrFiles files{.name = name, .settings = {{"rec.squeeze", set.at("squeeze").dump()}}};
  try {
    files.det = fetch_network(set.at("det"));
    files.rec = fetch_network(set.at("rec"));
  } catch (const Error& error) {
    fail("{}\n{}", error.what(), way_out(set));
  }
  try {
    if (cls != ClsNeed::kNone) files.cls = fetch_network(set.at("cls"));
  } catch (const Error& error) {
    if (cls == ClsNeed::kRequired && !environment_variable("OCRC_MODEL_DIR")) {
      fail("{}\n  Try again, or give --no-cls for a plan that does not read upside-down text.",
           error.what());
    }
    note_going_without_cls(error.what());
  }
  return files;
}

void note_going_without_cls(std::string_view reason) {
  note("going on without CLS, so upside-down text will not be read: {}", reason);
}

}  // namespace ocrc::sdk
