#include "compiler/targets/target.h"

#include <algorithm>
#include <array>
#include <set>

#include "compiler/error.h"
#include "compiler/targets/nearest_name.h"
#include "compiler/targets/records.h"

namespace ocrc::compiler {
namespace {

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
  if (target.max_workgroup_invocations < least.max_workgroup_invocations ||
      target.max_shared_bytes < least.max_shared_bytes ||
      target.max_storage_buffers < least.max_storage_buffers) {
    fail(
        "it is below the least that ocrc needs: {} invocations, {} shared bytes and {} storage "
        "buffers.\n  Use the CPU there: --target cpu, or --device cpu.",
        least.max_workgroup_invocations, least.max_shared_bytes, least.max_storage_buffers);
  }
  if (target.vulkan_minor < 0 ||
      std::min({target.subgroup_size, target.cores, target.registers, target.max_register_pixels,
                target.matrix_operand_copies}) < 1 ||
      !std::set{32, 64, 128, 256}.contains(target.workgroup_size) ||
      target.workgroup_size > target.max_workgroup_invocations) {
    fail("sizes must be positive, and \"workgroup_size\" 32, 64, 128 or 256, within the limit.");
  }
  if (target.subgroup_size > 1024 ||
      std::max(target.max_register_pixels, target.matrix_operand_copies) > 64) {
    fail(
        "\"subgroup_size\" may be at most 1024, and \"max_register_pixels\" and "
        "\"matrix_operand_copies\" 64.");
  }
  if (target.float16_arithmetic && !(target.float16_storage && target.vulkan_minor >= 1)) {
    fail("\"float16_arithmetic\" needs \"float16_storage\" and Vulkan 1.1.");
  }
  if (target.matrix && !(target.float16_arithmetic && target.vulkan_minor >= 2 &&
                         !target.texel_reads && tile_size(target.matrix->m) &&
                         tile_size(target.matrix->n) && tile_size(target.matrix->k))) {
    fail(
        "\"matrix\" needs \"float16_arithmetic\", Vulkan 1.2, sizes that are multiples of 8, and "
        "no \"texel_reads\".");
  }
}

// Keeps what kernels bind within what the runtime asks of a device with texel reads.
void limit_to_texels(Target& target) {
  constexpr int kTexelBuffersOnEveryDevice = 16;
  constexpr uint64_t kHalfTexelBytes = 8;
  target.max_storage_buffers = std::min(target.max_storage_buffers, kTexelBuffersOnEveryDevice);
  target.max_storage_range = std::min(target.max_storage_range, kTexelElements * kHalfTexelBytes);
}

// JSON's own conversion would wrap around.
bool numbers_within(const Record& value, double most) {
  if (value.is_array()) {
    return std::ranges::all_of(value, [&](const Record& one) { return numbers_within(one, most); });
  }
  return !value.is_number() || (value.get<double>() >= 0 && value.get<double>() <= most);
}

Target from_record(Record record) {
  Target target;
  std::vector<std::string> keys;
  const auto take = [&]<typename T>(const char* key, T& field) {
    constexpr double kMost = std::is_same_v<T, uint64_t>   ? 0x1p63
                             : std::is_same_v<T, uint32_t> ? UINT32_MAX
                                                           : INT32_MAX;
    const Record& value = record[key];
    const auto refuse = [&] {
      fail("\"{}\" cannot be {}; docs/targets.md describes it.", key, value.dump());
    };
    if (!numbers_within(value, kMost)) refuse();
    try {
      if (!value.is_null()) field = value.get<T>();
    } catch (const Record::exception&) {
      refuse();
    }
    record.erase(key);
    keys.emplace_back(key);
  };
  std::array<int, 3> matrix{};
  std::vector<std::string> lane_bits;
  take("name", target.name);
  take("description", target.description);
  take("fallback", target.fallback);
  take("cpu", target.cpu);
  take("vendor_id", target.vendor_id);
  take("vulkan_minor", target.vulkan_minor);
  take("subgroup_size", target.subgroup_size);
  take("max_workgroup_invocations", target.max_workgroup_invocations);
  take("max_shared_bytes", target.max_shared_bytes);
  take("max_storage_buffers", target.max_storage_buffers);
  take("max_storage_range", target.max_storage_range);
  take("float16_storage", target.float16_storage);
  take("float16_arithmetic", target.float16_arithmetic);
  take("ieee_half", target.ieee_half);
  take("half_tanh", target.half_tanh);
  take("matrix", matrix);
  take("half_accumulator", target.half_accumulator);
  take("matrix_lane_bits", lane_bits);
  take("matrix_operand_copies", target.matrix_operand_copies);
  take("texel_reads", target.texel_reads);
  take("uniform_weights", target.uniform_weights);
  take("cores", target.cores);
  take("core_shared_bytes", target.core_shared_bytes);
  take("core_registers", target.core_registers);
  take("half_pairs", target.half_pairs);
  take("registers", target.registers);
  take("instruction_cost", target.instruction_cost);
  take("workgroup_size", target.workgroup_size);
  take("max_register_pixels", target.max_register_pixels);
  take("tiles", target.tiles);
  for (const char* key : {"source", "device_names", "vendor_default"}) record.erase(key);
  if (!record.empty()) {
    const std::string& key = record.begin().key();
    fail("\"{}\" is not a key of a target record.{}\n  docs/targets.md lists them.", key,
         suggest_name(key, keys));
  }
  if (matrix[0] != 0) target.matrix = {matrix[0], matrix[1], matrix[2]};
  check(target);
  if (target.matrix && !lane_bits.empty()) target.matrix_lane_order = lane_order(lane_bits, target);
  if (target.texel_reads) limit_to_texels(target);
  return target;
}

// Puts `origin` before whatever is wrong with the record.
template <typename Read>
Record checked_record(std::string_view origin, const Read& read) {
  try {
    Record record = read();
    from_record(record);
    return record;
  } catch (const Record::exception& error) {
    fail("{}: this is not a target record: {}", origin, error.what());
  } catch (const UserError& error) {
    fail("{}: {}", origin, error.what());
  }
}

Record find_record(std::string_view name) {
  constexpr std::string_view kExtension = ".json";
  const std::string_view end = name.substr(name.size() - std::min(name.size(), kExtension.size()));
  const auto lower = [](unsigned char letter) { return std::tolower(letter); };
  if (!std::ranges::equal(end, kExtension, {}, lower)) return builtin_record(name);
  return checked_record(name, [&] { return file_record(name); });
}

}  // namespace

Target find_target(std::string_view name) { return from_record(find_record(name)); }

std::string target_record_text(std::string_view name) { return find_record(name).dump(2); }

Target target_for_device(std::string_view device_json) {
  const Record device = Record::parse(device_json);
  return from_record(
      checked_record(device.at("name").get<std::string>(), [&] { return device_record(device); }));
}

std::vector<Target> variant_targets(std::vector<Target> targets, bool fallback, bool allow_half) {
  for (size_t i = 0, named = fallback && allow_half ? targets.size() : 0; i < named; ++i) {
    if (targets[i].fallback.empty()) continue;
    Target next = find_target(targets[i].fallback);
    if (std::ranges::count(targets, next.name, &Target::name) == 0)
      targets.push_back(std::move(next));
  }
  const bool any_gpu = !std::ranges::all_of(targets, &Target::cpu);
  const bool any_cpu = std::ranges::any_of(targets, &Target::cpu);
  if (fallback && (any_gpu || !any_cpu) &&
      std::ranges::count(targets, "portable", &Target::name) == 0) {
    Target portable = find_target("portable");
    // It must run wherever the variants that it stands in for do.
    for (const Target& target : targets)
      portable.vulkan_minor = std::min(portable.vulkan_minor, target.vulkan_minor);
    targets.push_back(portable);
  }
  if (fallback && !any_cpu) targets.push_back(find_target("cpu"));
  if (targets.empty()) fail("there is no target to compile for.\n  Name one with --target.");
  for (Target& target : targets) target.float16_storage = target.float16_storage && allow_half;
  return targets;
}

}  // namespace ocrc::compiler
