// What a driver's compiler makes of each pipeline. Nothing is submitted, so a driver with no GPU
// behind it will do.
#include <span>
#include <vector>

#include "runtime/internals.h"
#include "schemas/packed_spirv.h"
#include "sdk/engine/device.h"
#include "sdk/support/json.h"
#include "sdk/support/text.h"
#include "tools/common/internals.h"
#include "tools/common/plan_file.h"
#include "tools/device/commands.h"

namespace ocrc::tools {
namespace {

using runtime::vulkan_struct;

const fb::Variant& find_variant(const fb::Plan& plan, const StatisticsArguments& arguments) {
  std::vector<std::string> names;
  for (const fb::Variant* variant : *plan.variants()) {
    names.push_back(variant->target()->str());
    if (arguments.variant.empty() || names.back() == arguments.variant) return *variant;
  }
  sdk::fail("{} has no variant \"{}\".\n  Choose from: {}.", arguments.plan.string(),
            arguments.variant, sdk::join(names, ", "));
}

std::unique_ptr<runtime::Device> open_device(const fb::Variant& variant,
                                             std::optional<uint32_t> index) {
  if (variant.backend() != fb::Backend::Vulkan) {
    sdk::fail("variant \"{}\" has no pipelines.\n  Choose another with --variant.",
              variant.target()->str());
  }
  const auto chosen = sdk::Device::for_vulkan(index);
  runtime::Instance* instance = chosen.devices()->instance();
  const runtime::PhysicalDevice& physical = instance->devices()[chosen.info().index];
  if (const runtime::Message unmet = runtime::unmet_needs(variant, physical); !unmet.empty()) {
    sdk::fail("variant \"{}\" needs what {} lacks: {}.\n  Choose another with --variant.",
              variant.target()->str(), physical.info.name, unmet.text());
  }
  runtime::Features features{.statistics = true};
  runtime::add_features(variant, features);
  auto device = std::make_unique<runtime::Device>();
  if (device->open(instance->share(), physical, features, {}) == OCRC_OK) return device;

  features.statistics = false;
  device = std::make_unique<runtime::Device>();
  check(device->open(instance->share(), physical, features, {}));
  sdk::note("{} lacks {}, so pipelines are built but have no statistics.", physical.info.name,
            runtime::kStatisticsExtension.name);
  return device;
}

// Null unless the module states its workgroup's size in literals.
sdk::Json threads_of(const fb::Plan& plan, const fb::Pipeline& pipeline) {
  constexpr uint32_t kSixWordExecutionMode = 6U << 16 | 16;
  constexpr uint32_t kLocalSize = 17;
  runtime::Vector<uint32_t> words;
  check(runtime::unpack_spirv(plan, pipeline, words));
  for (uint32_t at = packed_spirv::kHeaderWords; at + 5 < words.size();
       at += std::max(words[at] >> 16, 1U)) {
    if (words[at] == kSixWordExecutionMode && words[at + 2] == kLocalSize) {
      return words[at + 3] * words[at + 4] * words[at + 5];
    }
  }
  return nullptr;
}

sdk::Json describe_pipelines(const fb::Plan& plan, const fb::Variant& variant) {
  sdk::Json pipelines = sdk::Json::array();
  for (const fb::Pipeline* pipeline : *variant.pipelines()) {
    pipelines.push_back(
        {{"name", pipeline->name()->str()}, {"threads", threads_of(plan, *pipeline)}});
  }
  for (const fb::Program* program : *variant.programs()) {
    for (const fb::Step* step : *program->steps()) {
      sdk::Json& pipeline = pipelines[step->pipeline()];
      pipeline.emplace("program", program->name()->str());
      pipeline.emplace("label", step->label()->str());
      pipeline.emplace("tuning_key", flatbuffers::GetString(step->tuning_key()));
      pipeline.emplace("tile", flatbuffers::GetString(step->tile()));
    }
  }
  return pipelines;
}

template <typename Item, typename Query, typename Subject>
std::vector<Item> list(const runtime::Device& device, Query query, const Subject& subject,
                       VkStructureType type) {
  constexpr const char* kAction = "read a pipeline's statistics";
  uint32_t count = 0;
  check(runtime::check(query(device.handle(), &subject, &count, nullptr), kAction));
  std::vector<Item> items(count, vulkan_struct<Item>(type));
  check(runtime::check(query(device.handle(), &subject, &count, items.data()), kAction));
  return items;
}

sdk::Json value_of(const VkPipelineExecutableStatisticKHR& statistic) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
      return statistic.value.b32 != 0;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
      return statistic.value.i64;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR:
      return statistic.value.u64;
    default:
      return statistic.value.f64;
  }
}

sdk::Json executables_of(const runtime::Device& device, VkPipeline pipeline) {
  auto whole = vulkan_struct<VkPipelineInfoKHR>(VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR);
  auto part =
      vulkan_struct<VkPipelineExecutableInfoKHR>(VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR);
  whole.pipeline = part.pipeline = pipeline;
  sdk::Json executables = sdk::Json::array();
  for (const auto& executable : list<VkPipelineExecutablePropertiesKHR>(
           device, device.vk().vkGetPipelineExecutablePropertiesKHR, whole,
           VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR)) {
    sdk::Json statistics = sdk::Json::object();
    for (const auto& statistic : list<VkPipelineExecutableStatisticKHR>(
             device, device.vk().vkGetPipelineExecutableStatisticsKHR, part,
             VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR)) {
      statistics[statistic.name] = value_of(statistic);
    }
    executables.push_back({{"name", executable.name},
                           {"subgroup_size", executable.subgroupSize},
                           {"statistics", statistics}});
    ++part.executableIndex;
  }
  return executables;
}

void build(const runtime::Device& device, const fb::Plan& plan, const fb::Pipeline& source,
           sdk::Json& report) {
  report["executables"] = sdk::Json::array();
  try {
    runtime::Pipeline pipeline;
    check(pipeline.create(device, VK_NULL_HANDLE, plan, source));
    if (device.features().statistics) {
      report["executables"] = executables_of(device, pipeline.handle());
    }
  } catch (const std::exception& error) {
    report["error"] = error.what();
  }
}

std::string as_text(const sdk::Json& pipeline) {
  const auto field = [&](const char* key) { return pipeline.value(key, ""); };
  std::string text = std::format("{}: {} threads; {} {}\n", field("name"),
                                 pipeline["threads"].dump(), field("program"), field("label"));
  if (!field("tile").empty())
    text += std::format("  {} = {}\n", field("tuning_key"), field("tile"));
  if (pipeline.contains("error")) text += std::format("  refused: {}\n", field("error"));
  for (const sdk::Json& executable : pipeline["executables"]) {
    text += std::format("  {}\n", executable.value("name", ""));
    for (const auto& statistic : executable["statistics"].items()) {
      text += std::format("    {}: {}\n", statistic.key(), statistic.value().dump());
    }
  }
  return text;
}

}  // namespace

void statistics_command(const StatisticsArguments& arguments) {
  const PlanFile file(arguments.plan);
  const fb::Variant& variant = find_variant(file.plan(), arguments);
  const auto device = open_device(variant, arguments.device);
  sdk::Json pipelines = describe_pipelines(file.plan(), variant);
  check(runtime::run_in_parallel(pipelines.size(), [&](size_t i) {
    build(*device, file.plan(), *variant.pipelines()->Get(static_cast<uint32_t>(i)), pipelines[i]);
    return OCRC_OK;
  }));

  if (arguments.json) {
    sdk::print(sdk::to_text({{"device", device->info().name},
                             {"driver", sdk::driver_of(device->info())},
                             {"variant", variant.target()->str()},
                             {"pipelines", pipelines}},
                            2));
  }
  std::vector<std::string> refused;
  for (const sdk::Json& pipeline : pipelines) {
    if (!arguments.json) sdk::print(as_text(pipeline));
    if (pipeline.contains("error")) refused.push_back(pipeline.value("name", ""));
  }
  if (!refused.empty()) {
    sdk::fail("{} refused these pipelines: {}.\n  Compile for another target.", device->info().name,
              sdk::join(refused, ", "));
  }
}

}  // namespace ocrc::tools
