/* Preloaded by tests/e2e, to make this machine look like one without Vulkan. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

void* dlopen(const char* name, int flags) {
  void* (*const next)(const char*, int) = dlsym(RTLD_NEXT, "dlopen");
  return next(name && strstr(name, "libvulkan") ? "/absent/libvulkan.so" : name, flags);
}
