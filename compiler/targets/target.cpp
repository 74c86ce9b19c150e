#include "compiler/targets/target.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "compiler/embedded_files.h"
#include "compiler/error.h"

namespace ocrc::compiler {
namespace {

using nlohmann::json;

constexpr std::string_view kRecordFolder = "compiler/targets/records/";
constexpr std::string_view kExtension = ".json";

json builtin_record(std::string_view name) {
  const auto found = embedded_files().find(formatted("{}{}{}", kRecordFolder, name, kExtension));
  if (found == embedded_files().end()) {
    std::string names = "host";
    for (const std::string& known : builtin_target_names()) names += ", " + known;
    fail("there is no target \"{}\".\n  Choose from {}, or give a .json record.", name, names);
  }
  json record = json::parse(found->second);
  record["name"] = name;
  return record;
}

// Bit i of (lane * elements + element) is the bit of k or n that bits[i] names, such as "k3".
std::vector<std::pair<int, int>> lane_order(const std::vector<std::string>& bits,
                                            const Target& target) {
  const int elements = target.matrix ? target.matrix->k * target.matrix->n : 0;
  std::vector<std::pair<int, int>> order(elements);
  for (size_t bit = 0; bit < bits.size(); ++bit) {
    if (bits[bit].size() != 2 || bits[bit][1] < '0' || bits[bit][1] > '7') break;
    for (size_t index = 0; index < order.size(); ++index) {
      (bits[bit][0] == 'k' ? order[index].first : order[index].second) |=
          static_cast<int>(index >> bit & 1) << (bits[bit][1] - '0');
    }
  }
  const bool inside = std::ranges::all_of(order, [&](const auto& at) {
    return at.first < target.matrix->k && at.second < target.matrix->n;
  });
  if (elements != 8 * target.subgroup_size || !inside ||
      std::set(order.begin(), order.end()).size() != order.size()) {
    fail("\"matrix_lane_bits\" must name each bit of k and n once, for 8 elements a lane.");
  }
  return order;
}

void check(const Target& target) {
  const Target least;
  const auto tile_size = [](int size) { return size >= 8 && size <= 64 && size % 8 == 0; };
  if (target.vulkan_minor < least.vulkan_minor ||
      target.max_workgroup_invocations < least.max_workgroup_invocations ||
      target.max_shared_bytes < least.max_shared_bytes ||
      target.max_storage_buffers < least.max_storage_buffers) {
    fail(
        "it is below the least that ocrc needs: Vulkan 1.1, {} invocations, {} shared bytes and {} "
        "storage buffers.",
        least.max_workgroup_invocations, least.max_shared_bytes, least.max_storage_buffers);
  }
  if (target.subgroup_size < 1 || target.cores < 1 || target.max_register_pixels < 1 ||
      !std::set{32, 64, 128, 256}.contains(target.workgroup_size) ||
      target.workgroup_size > target.max_workgroup_invocations) {
    fail("sizes must be positive, and \"workgroup_size\" 32, 64, 128 or 256, within the limit.");
  }
  if (target.matrix &&
      !(target.float16_storage && target.vulkan_minor >= 2 && tile_size(target.matrix->m) &&
        tile_size(target.matrix->n) && tile_size(target.matrix->k))) {
    fail("\"matrix\" needs \"float16\", Vulkan 1.2, and sizes that are multiples of 8.");
  }
}

Target from_record(json record) {
  Target target;
  const auto take = [&]<typename T>(const char* key, T& field) {
    if (record.contains(key) && !record[key].is_null()) field = record[key].get<T>();
    record.erase(key);
  };
  std::array<int, 3> matrix{};
  std::vector<std::string> lane_bits;
  take("name", target.name);
  take("description", target.description);
  take("vendor_id", target.vendor_id);
  take("vulkan_minor", target.vulkan_minor);
  take("subgroup_size", target.subgroup_size);
  take("max_workgroup_invocations", target.max_workgroup_invocations);
  take("max_shared_bytes", target.max_shared_bytes);
  take("max_storage_buffers", target.max_storage_buffers);
  take("max_storage_range", target.max_storage_range);
  take("float16", target.float16_storage);
  take("half_tanh", target.half_tanh);
  take("matrix", matrix);
  take("matrix_lane_bits", lane_bits);
  take("cores", target.cores);
  take("instruction_cost", target.instruction_cost);
  take("workgroup_size", target.workgroup_size);
  take("max_register_pixels", target.max_register_pixels);
  take("tiles", target.tiles);
  if (!record.empty()) {
    fail("\"{}\" is not a key of a target record; docs/targets.md lists them.",
         record.begin().key());
  }
  if (matrix[0] != 0) target.matrix = {matrix[0], matrix[1], matrix[2]};
  check(target);
  if (target.matrix && !lane_bits.empty()) target.matrix_lane_order = lane_order(lane_bits, target);
  return target;
}

Target from_file(const std::filesystem::path& path) {
  std::ifstream stream(path);
  if (!stream) fail("cannot open it.\n  Check the path.");
  json own = json::parse(stream).get<json::object_t>();
  json record =
      own.contains("extends") ? builtin_record(own["extends"].get<std::string>()) : json::object();
  own.erase("extends");
  record["name"] = path.stem().string();
  record.merge_patch(own);
  return from_record(record);
}

// The built-in record whose preferences suit a vendor's devices.
json record_for_vendor(const json& vendor_id) {
  for (const std::string& name : builtin_target_names()) {
    json record = builtin_record(name);
    if (record.value("vendor_id", json()) == vendor_id) return record;
  }
  return builtin_record("portable");
}

}  // namespace

std::vector<std::string> builtin_target_names() {
  std::vector<std::string> names;
  for (const auto& file : embedded_files()) {
    if (file.first.starts_with(kRecordFolder)) {
      names.push_back(std::filesystem::path(file.first).stem().string());
    }
  }
  return names;
}

Target find_target(std::string_view name) {
  if (!name.ends_with(kExtension)) return from_record(builtin_record(name));
  try {
    return from_file(name);
  } catch (const json::exception& error) {
    fail("{}: this is not a target record: {}", name, error.what());
  } catch (const UserError& error) {
    fail("{}: {}", name, error.what());
  }
}

std::vector<Target> variant_targets(std::vector<Target> targets, bool fallback, bool allow_half) {
  if (fallback && std::ranges::count(targets, "portable", &Target::name) == 0) {
    targets.push_back(find_target("portable"));
  }
  if (targets.empty()) fail("there is no target to compile for.\n  Name one with --target.");
  for (Target& target : targets) target.float16_storage = target.float16_storage && allow_half;
  return targets;
}

Target target_for_device(std::string_view device_json) {
  json device = json::parse(device_json);
  json record = record_for_vendor(device["vendor_id"]);
  // Matrices only in a shape that a record vouches for: some drivers offer slow emulations.
  if (std::ranges::count(device["matrix_shapes"], record.value("matrix", json())) == 0 ||
      !device["float16"].get<bool>() || device["vulkan_minor"] < 2) {
    record.erase("matrix");
  }
  // A CPU converts FP16 to compute on it, so FP32 is faster there.
  if (device["software"].get<bool>()) device["float16"] = false;
  // Nothing is gained by asking for a newer Vulkan than the kernels use.
  device["vulkan_minor"] = std::min(device["vulkan_minor"], record["vulkan_minor"]);
  record["description"] = device["name"];
  for (const char* key : {"name", "software", "matrix_shapes", "half_accumulator_shapes",
                          "min_subgroup_size", "max_subgroup_size", "max_texel_elements"})
    device.erase(key);
  record.merge_patch(device);
  record["name"] = "host";
  try {
    return from_record(record);
  } catch (const UserError& error) {
    fail("{}: {}", record["description"].get<std::string>(), error.what());
  }
}

}  // namespace ocrc::compiler
