#include "runtime/backends/vulkan/instance.h"

#include <cstring>
#include <mutex>

#include "runtime/backends/vulkan/device_query.h"

namespace ocrc::runtime {
namespace {

constexpr uint32_t kNewestVulkanMinor = 3;

std::mutex volk_mutex;  // guards volk's globals

Status open_loader() {
  const std::lock_guard<std::mutex> lock(volk_mutex);
  static bool opened = false;
  opened = opened || volkInitialize() == VK_SUCCESS;
  if (opened) return OCRC_OK;
  return fail(OCRC_NO_VULKAN,
              "no Vulkan loader was found. Install your GPU's driver and the Vulkan loader "
              "(libvulkan1 on Debian and Ubuntu).");
}

Status no_device() {
  return fail(OCRC_NO_DEVICE, "no Vulkan device was found. Install your GPU's Vulkan driver.");
}

int preference(const PhysicalDevice& device) {
  if (!device.computes) return 0;
  if (device.yields_to_cpu) return device.info.type == OCRC_DEVICE_SOFTWARE ? 1 : 2;
  switch (device.info.type) {
    case OCRC_DEVICE_DISCRETE:
      return 5;
    case OCRC_DEVICE_INTEGRATED:
      return 4;
    default:
      return 3;
  }
}

}  // namespace

void Instance::Release::operator()(Instance* instance) const {
  if (--instance->references_ == 0) Destroy()(instance);
}

Status Instance::create(Reference& instance) {
  OCRC_TRY(open_loader());
  Unique<Instance> made;
  OCRC_TRY(make(made));
  OCRC_TRY(made->start());
  OCRC_TRY(made->list_devices());
  instance.reset(made.release());
  return OCRC_OK;
}

Instance::Reference Instance::share() {
  ++references_;
  return Reference(this);
}

Status Instance::share_heir(Reference& heir) {
  if (heir_ == nullptr) {
    Unique<Instance> made;
    OCRC_TRY(make(made));
    made->handle_ = handle_;
    made->vk_ = vk_;
    heir_.reset(made.release());
  }
  heir = heir_->share();
  return OCRC_OK;
}

Instance::~Instance() {
  if (handle_ != VK_NULL_HANDLE && heir_ == nullptr) vk_.vkDestroyInstance(handle_, nullptr);
}

Status Instance::start() {
  // A 1.0 loader refuses any later version; later loaders accept all.
  vulkan_minor_ = VK_API_VERSION_MINOR(volkGetInstanceVersion()) == 0 ? 0 : kNewestVulkanMinor;
  auto application = vulkan_struct<VkApplicationInfo>(VK_STRUCTURE_TYPE_APPLICATION_INFO);
  application.pEngineName = "ocrc";
  application.apiVersion = VK_MAKE_API_VERSION(0, 1, vulkan_minor_, 0);
  auto info = vulkan_struct<VkInstanceCreateInfo>(VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO);
  info.pApplicationInfo = &application;

  // MoltenVK is listed only on request. Trying is quicker than asking, which loads every driver.
  const char* const portability = VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
  VkInstanceCreateInfo with_portability = info;
  with_portability.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
  with_portability.enabledExtensionCount = 1;
  with_portability.ppEnabledExtensionNames = &portability;
  VkInstance handle = VK_NULL_HANDLE;
  VkResult result = vkCreateInstance(&with_portability, nullptr, &handle);
  if (result == VK_ERROR_EXTENSION_NOT_PRESENT) result = vkCreateInstance(&info, nullptr, &handle);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER) return no_device();
  OCRC_TRY(check(result, "start Vulkan"));

  handle_ = handle;
#define OCRC_LOAD(name) \
  vk_.name = reinterpret_cast<PFN_##name>(vkGetInstanceProcAddr(handle_, #name));
  OCRC_INSTANCE_FUNCTIONS(OCRC_LOAD)
#undef OCRC_LOAD
  return OCRC_OK;
}

Status Instance::list_devices() {
  uint32_t count = 0;
  const VkResult counted = vk_.vkEnumeratePhysicalDevices(handle_, &count, nullptr);
  // The loader's answer when drivers are installed but none finds its hardware.
  if (counted == VK_ERROR_INITIALIZATION_FAILED) return no_device();
  OCRC_TRY(check(counted, "list the Vulkan devices"));
  if (count == 0) return no_device();
  Vector<VkPhysicalDevice> handles;
  OCRC_TRY(handles.resize(count));
  OCRC_TRY(check(vk_.vkEnumeratePhysicalDevices(handle_, &count, handles.data()),
                 "list the Vulkan devices"));
  OCRC_TRY(devices_.assign(count, PhysicalDevice{}));
  for (uint32_t i = 0; i < count; ++i) {
    devices_[i].handle = handles[i];
    devices_[i].info.index = i;
    OCRC_TRY(query_device(vk_, vulkan_minor_, devices_[i]));
  }
  return OCRC_OK;
}

const PhysicalDevice& Instance::best_device() const {
  const PhysicalDevice* best = devices_.begin();
  for (const PhysicalDevice& device : devices_) {
    if (preference(device) > preference(*best)) best = &device;
  }
  return *best;
}

Status Instance::create_device(const PhysicalDevice& physical, const VkDeviceCreateInfo& info,
                               VkDevice& device, VolkDeviceTable& table) const {
  VkDevice made = VK_NULL_HANDLE;
  OCRC_TRY(check(vk_.vkCreateDevice(physical.handle, &info, nullptr, &made), "open the device"));
  device = made;
  const std::lock_guard<std::mutex> lock(volk_mutex);
  vkGetDeviceProcAddr = vk_.vkGetDeviceProcAddr;  // the global that volk fills a table through
  volkLoadDeviceTable(&table, device);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
