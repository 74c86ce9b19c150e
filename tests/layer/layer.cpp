// The layer's side of the loader's protocol: it joins the chain, and routes calls to behaviours.
#include <vulkan/vk_layer.h>

#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "tests/layer/behaviours.h"

namespace ocrc::layer {
namespace {

struct Setting {
  const Behaviour* behaviour;
  std::string value;
};

struct Instance {
  VkInstance handle;
  PFN_vkGetInstanceProcAddr lookup;
  std::vector<Setting> settings;
  InstanceCalls calls;
};

struct Device {
  PFN_vkGetDeviceProcAddr lookup;
  DeviceCalls calls;
};

// Finds an instance or a device from any of its handles, which all start with the same pointer.
template <typename Owner>
class Registry {
 public:
  void add(const void* handle, std::shared_ptr<Owner> owner) {
    const std::lock_guard lock(mutex_);
    owners_[key(handle)] = std::move(owner);
  }
  void remove(const void* handle) {
    const std::lock_guard lock(mutex_);
    owners_.erase(key(handle));
  }
  std::shared_ptr<Owner> at(const void* handle) {
    const std::lock_guard lock(mutex_);
    return owners_.at(key(handle));
  }

 private:
  static const void* key(const void* handle) { return *static_cast<const void* const*>(handle); }

  std::mutex mutex_;
  std::map<const void*, std::shared_ptr<Owner>> owners_;
};

template <typename Owner>
Registry<Owner> registry;

// The plain function that the loader calls for one member of InstanceCalls or DeviceCalls.
template <typename Owner, auto Call, typename Result, typename Handle, typename... Arguments>
Result VKAPI_CALL route(Handle handle, Arguments... arguments) {
  return (registry<Owner>.at(handle)->calls.*Call)(handle, arguments...);
}

template <typename Function>
PFN_vkVoidFunction untyped(Function function) {
  return reinterpret_cast<PFN_vkVoidFunction>(function);
}

// The loader's link to the layer below, which each layer takes off the list.
template <typename LoaderInfo>
auto* take_link(const void* chain, VkStructureType type) {
  auto* info = find_in_chain<LoaderInfo>(chain, type);
  while (info->function != VK_LAYER_LINK_INFO) info = find_in_chain<LoaderInfo>(info->pNext, type);
  return std::exchange(info->u.pLayerInfo, info->u.pLayerInfo->pNext);
}

std::vector<Setting> read_settings() {
  std::vector<Setting> settings;
  for (const Behaviour& behaviour : kBehaviours) {
    const char* value = std::getenv(behaviour.variable);
    if (value != nullptr && *value != '\0') settings.push_back({&behaviour, value});
  }
  return settings;
}

// A test with a misspelt setting must not go on to pass on the plain device.
template <auto Change, typename Calls>
void apply(const std::vector<Setting>& settings, Calls& calls) {
  for (const auto& [behaviour, value] : settings) {
    try {
      if (behaviour->*Change != nullptr) (behaviour->*Change)(value, calls);
    } catch (const std::logic_error&) {
      std::fprintf(stderr, "%s cannot be \"%s\": see tests/layer/README.md.\n", behaviour->variable,
                   value.c_str());
      std::abort();
    }
  }
}

#define OCRC_LOAD(name) \
  made->calls.name = reinterpret_cast<PFN_##name>(made->lookup(*handle, #name));

VkResult create_device(const Instance& instance, VkPhysicalDevice physical,
                       const VkDeviceCreateInfo* info, const VkAllocationCallbacks* allocator,
                       VkDevice* handle) {
  const auto* link =
      take_link<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
  const auto made = std::make_shared<Device>(Device{link->pfnNextGetDeviceProcAddr});
  const auto create = reinterpret_cast<PFN_vkCreateDevice>(
      link->pfnNextGetInstanceProcAddr(instance.handle, "vkCreateDevice"));
  const VkResult result = create(physical, info, allocator, handle);
  if (result != VK_SUCCESS) return result;
  OCRC_DEVICE_CALLS(OCRC_LOAD)
  apply<&Behaviour::change_device>(instance.settings, made->calls);
  wrap(made->calls.vkDestroyDevice, [](const auto& next, VkDevice device, auto callbacks) {
    registry<Device>.remove(device);
    next(device, callbacks);
  });
  registry<Device>.add(*handle, made);
  return VK_SUCCESS;
}

VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo* info,
                                    const VkAllocationCallbacks* allocator, VkInstance* handle) {
  const PFN_vkGetInstanceProcAddr lookup =
      take_link<VkLayerInstanceCreateInfo>(info->pNext,
                                           VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO)
          ->pfnNextGetInstanceProcAddr;
  const auto create = reinterpret_cast<PFN_vkCreateInstance>(lookup(nullptr, "vkCreateInstance"));
  const VkResult result = create(info, allocator, handle);
  if (result != VK_SUCCESS) return result;
  const auto made = std::make_shared<Instance>(Instance{*handle, lookup, read_settings()});
  OCRC_INSTANCE_CALLS(OCRC_LOAD)
  made->calls.vkCreateDevice = std::bind_front(create_device, std::cref(*made));
  apply<&Behaviour::change_instance>(made->settings, made->calls);
  wrap(made->calls.vkDestroyInstance, [](const auto& next, VkInstance instance, auto callbacks) {
    registry<Instance>.remove(instance);
    next(instance, callbacks);
  });
  registry<Instance>.add(*handle, made);
  return VK_SUCCESS;
}

#undef OCRC_LOAD

// An extension's name for a call leads where the core name does.
#define OCRC_ROUTE(name)                                                     \
  if (owner->calls.name && (wanted == #name || wanted == #name "KHR")) {     \
    using Owner = decltype(owner)::element_type;                             \
    return untyped<PFN_##name>(route<Owner, &decltype(Owner::calls)::name>); \
  }

PFN_vkVoidFunction VKAPI_CALL find_device_call(VkDevice device, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetDeviceProcAddr") return untyped(find_device_call);
  const auto owner = registry<Device>.at(device);
  OCRC_DEVICE_CALLS(OCRC_ROUTE)
  return owner->lookup(device, name);
}

PFN_vkVoidFunction VKAPI_CALL find_instance_call(VkInstance instance, const char* name) {
  const std::string_view wanted = name;
  if (wanted == "vkGetInstanceProcAddr") return untyped(find_instance_call);
  if (wanted == "vkCreateInstance") return untyped(create_instance);
  // Some layers ask for this one without an instance.
  if (wanted == "vkCreateDevice") {
    return untyped<PFN_vkCreateDevice>(route<Instance, &InstanceCalls::vkCreateDevice>);
  }
  if (instance == VK_NULL_HANDLE) return nullptr;
  const auto owner = registry<Instance>.at(instance);
  OCRC_INSTANCE_CALLS(OCRC_ROUTE)
  return owner->lookup(instance, name);
}

#undef OCRC_ROUTE

}  // namespace

std::vector<std::string> split_at_commas(const std::string& value) {
  std::vector<std::string> parts;
  std::istringstream stream(value);
  for (std::string part; std::getline(stream, part, ',');) parts.push_back(part);
  return parts;
}

}  // namespace ocrc::layer

VkResult VKAPI_CALL vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface* layer) {
  layer->loaderLayerInterfaceVersion = CURRENT_LOADER_LAYER_INTERFACE_VERSION;
  layer->pfnGetInstanceProcAddr = ocrc::layer::find_instance_call;
  layer->pfnGetDeviceProcAddr = ocrc::layer::find_device_call;
  layer->pfnGetPhysicalDeviceProcAddr = nullptr;
  return VK_SUCCESS;
}
