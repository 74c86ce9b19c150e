#include "compiler/targets/records.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>

#include "compiler/embedded_files.h"
#include "compiler/error.h"
#include "compiler/targets/nearest_name.h"
#include "compiler/targets/target.h"

namespace ocrc::compiler {
namespace {

constexpr std::string_view kRecordFolder = "compiler/targets/records/";
constexpr int kNewestFormat = 1;

Record with_base(Record own, std::string_view name) {
  if (own.value("format", 0.0) > kNewestFormat) {
    fail("it is in format {}, and this ocrc reads up to format {}.\n  Update ocrc.",
         own["format"].dump(), kNewestFormat);
  }
  if (own.contains("extends") && own.contains("device")) {
    fail("it has both \"extends\" and \"device\".\n  Keep one.");
  }
  Record record = own.contains("extends")  ? builtin_record(own["extends"].get<std::string>())
                  : own.contains("device") ? device_record(own["device"])
                                           : Record::object();
  for (const char* key : {"format", "extends", "device"}) own.erase(key);
  // These say which devices the base stands for, and so are not inherited.
  for (const char* key : {"device_names", "vendor_default", "fallback"}) record.erase(key);
  record["name"] = name;
  record.merge_patch(own);
  return record;
}

// The built-in record whose preferences suit a device.
Record family_of(const Record& device) {
  std::string fallback = "portable";
  for (const std::string& name : builtin_target_names()) {
    Record record = builtin_record(name);
    if (record.value("vendor_id", Record()) != device.at("vendor_id")) continue;
    if (record.contains("device_names") &&
        std::regex_search(device.at("name").get<std::string>(),
                          std::regex(record["device_names"].get<std::string>()))) {
      return record;
    }
    if (record.value("vendor_default", false)) fallback = name;
  }
  return builtin_record(fallback);
}

// Only in a shape that the family's record vouches for: some drivers offer slow emulations.
bool runs_matrices(const Record& device, const Record& family) {
  const Record& shapes = device.at(
      family.value("half_accumulator", true) ? "half_accumulator_shapes" : "matrix_shapes");
  return family.contains("matrix") && std::ranges::count(shapes, family["matrix"]) > 0 &&
         device.at("vulkan_minor") >= 2 &&
         device.at("min_subgroup_size") <= family["subgroup_size"] &&
         device.at("max_subgroup_size") >= family["subgroup_size"];
}

}  // namespace

std::vector<std::string> builtin_target_names() {
  std::vector<std::string> names;
  for (const auto& file : embedded_files()) {
    if (file.first.starts_with(kRecordFolder)) {
      names.push_back(std::filesystem::path(file.first).stem().string());
    }
  }
  std::ranges::sort(names);
  return names;
}

Record builtin_record(std::string_view name) {
  const auto found = embedded_files().find(formatted("{}{}.json", kRecordFolder, name));
  if (found == embedded_files().end()) {
    std::vector<std::string> names = builtin_target_names();
    names.emplace_back("host");
    fail(
        "there is no target \"{}\".{}\n  `ocrc targets` lists them; a record of your own is a "
        ".json file.",
        name, suggest_name(name, names));
  }
  return with_base(Record::parse(found->second), name);
}

Record file_record(std::string_view path) {
  const std::filesystem::path file(path);
  std::ifstream stream(file);
  if (!stream || std::filesystem::is_directory(file)) fail("cannot open it.\n  Check the path.");
  // Copying and merging recurse.
  const Record own = Record::parse(stream, [](int depth, Record::parse_event_t, const Record&) {
    constexpr int kDeepest = 32;
    if (depth > kDeepest) fail("this is not a target record: it is nested too deeply.");
    return true;
  });
  if (!own.is_object()) fail("this is not a target record, which is a JSON object.");
  return with_base(own, file.stem().string());
}

Record device_record(const Record& device) {
  if (device.value("cpu", false)) return builtin_record("cpu");
  const Record family = family_of(device);
  Record record = family;
  for (const char* key : {"vendor_id", "max_workgroup_invocations", "max_shared_bytes",
                          "max_storage_buffers", "max_storage_range"}) {
    record[key] = device.at(key);
  }
  // Nothing is gained by asking for a newer Vulkan than the kernels use.
  const bool matrices = runs_matrices(device, family);
  record["vulkan_minor"] =
      std::min(device.at("vulkan_minor"), matrices ? family["vulkan_minor"] : Record(1));
  if (!matrices) {
    record.erase("matrix");
    // Vulkan 1.0 does not tell.
    if (device.at("subgroup_size") > 0) record["subgroup_size"] = device["subgroup_size"];
  }
  // A CPU converts FP16 to compute on it, so FP32 is faster there.
  const bool half = !device.at("software").get<bool>();
  record["float16_storage"] = half;
  record["float16_arithmetic"] =
      half && device.at("float16").get<bool>() && family.value("float16_arithmetic", true);
  if (device.at("max_texel_elements") < kTexelElements) record.erase("texel_reads");
  record.erase("fallback");  // its driver is known
  record["name"] = "host";
  record["description"] = device.at("name");
  record["source"] =
      "The device's own limits, and the preferences of " + family["name"].get<std::string>();
  return record;
}

}  // namespace ocrc::compiler
