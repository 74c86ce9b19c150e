// Refuses to compile some pipelines.
#include "tests/layer/chosen_calls.h"

namespace ocrc::layer {

void refuse_pipelines(const std::string& numbers, DeviceCalls& calls) {
  wrap(calls.vkCreateComputePipelines,
       [refused = ChosenCalls(numbers)](const auto& next, VkDevice device, VkPipelineCache cache,
                                        uint32_t count, auto infos, auto callbacks,
                                        VkPipeline* pipelines) {
         if (!refused.includes_next())
           return next(device, cache, count, infos, callbacks, pipelines);
         std::fill_n(pipelines, count, VkPipeline{});
         return VK_ERROR_OUT_OF_HOST_MEMORY;  // Vulkan has no better word for it
       });
}

}  // namespace ocrc::layer
