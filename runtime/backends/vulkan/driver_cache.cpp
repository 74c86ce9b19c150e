#include "runtime/backends/vulkan/driver_cache.h"

#include <cinttypes>
#include <cstdio>
#include <cstring>

#include "runtime/base/file.h"
#include "runtime/base/numbers.h"
#include "schemas/checksum.h"

namespace ocrc::runtime {
namespace {

constexpr size_t kWord = sizeof(uint64_t);

uint64_t cache_key(const PhysicalDevice& device, uint64_t plan_checksum) {
  constexpr uint64_t kFileVersion = 2;
  const ocrc_device_info& info = device.info;
  const uint64_t facts[] = {kFileVersion,
                            sizeof(void*),
                            plan_checksum,
                            info.vendor_id,
                            info.device_id,
                            info.subgroup_size,
                            device.driver_version,
                            checksum(device.pipeline_cache_uuid, VK_UUID_SIZE),
                            checksum(info.driver_version, std::strlen(info.driver_version))};
  return checksum(facts, sizeof(facts));
}

}  // namespace

Status DriverCache::open(const Device& device, const char* folder, uint64_t plan_checksum,
                         size_t verdict_count) {
  device_ = &device;
  // Padded, so that the driver's data is aligned.
  OCRC_TRY(verdicts_.assign(round_up(verdict_count, kWord), Verdict::kUntested));
  if (folder == nullptr || *folder == '\0') return OCRC_OK;

  key_ = cache_key(device.physical(), plan_checksum);
  constexpr size_t kNameBytes = 32;
  OCRC_TRY(path_.resize(std::strlen(folder) + kNameBytes));
  std::snprintf(path_.data(), path_.size(), "%s/%016" PRIx64 ".pipelines", folder, key_);
  MappedFile file;
  Span<const uint8_t> data;
  if (file.open(path_.data()) == OCRC_OK) data = parse(file.bytes());

  auto info =
      vulkan_struct<VkPipelineCacheCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO);
  const auto create = [&] {
    return pipelines_.create(device, device.vk().vkCreatePipelineCache,
                             device.vk().vkDestroyPipelineCache, info, "create a pipeline cache");
  };
  info.initialDataSize = data.size();
  info.pInitialData = data.empty() ? nullptr : data.data();
  if (create() == OCRC_OK) return OCRC_OK;
  info.initialDataSize = 0;
  info.pInitialData = nullptr;
  changed_ = true;
  return create();
}

Span<const uint8_t> DriverCache::parse(Span<const uint8_t> file) {
  const size_t header = kWord + verdicts_.size();
  if (file.size() < header + kWord) return {};
  const size_t body = file.size() - kWord;
  const uint64_t sum = checksum(file.data(), body);
  if (std::memcmp(file.data(), &key_, kWord) != 0) return {};
  if (std::memcmp(file.data() + body, &sum, kWord) != 0) return {};
  std::memcpy(verdicts_.data(), file.data() + kWord, verdicts_.size());
  return {file.data() + header, body - header};
}

void DriverCache::set_verdict(size_t index, Verdict verdict) {
  changed_ = changed_ || verdicts_[index] != verdict;
  verdicts_[index] = verdict;
}

Status DriverCache::save() {
  if (!changed_ || !pipelines_) return OCRC_OK;
  changed_ = false;
  const auto get_data = [&](size_t& size, void* data) {
    return check(
        device_->vk().vkGetPipelineCacheData(device_->handle(), pipelines_.get(), &size, data),
        "read the pipeline cache");
  };
  const size_t header = kWord + verdicts_.size();
  size_t size = 0;
  OCRC_TRY(get_data(size, nullptr));
  Vector<uint8_t> file;
  OCRC_TRY(file.resize(header + size + kWord));
  std::memcpy(file.data(), &key_, kWord);
  std::memcpy(file.data() + kWord, verdicts_.data(), verdicts_.size());
  OCRC_TRY(get_data(size, file.data() + header));
  const uint64_t sum = checksum(file.data(), header + size);
  std::memcpy(file.data() + header + size, &sum, kWord);
  return replace_file(path_.data(), {file.data(), header + size + kWord});
}

}  // namespace ocrc::runtime
