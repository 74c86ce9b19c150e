#include "runtime/base/cores.h"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <thread>

#ifdef __linux__
#include <fcntl.h>
#include <sched.h>
#include <unistd.h>
#endif

#include "runtime/base/numbers.h"
#include "runtime/base/status.h"

namespace ocrc::runtime {

#ifdef __linux__
namespace {

using Text = char[Message::kCapacity];

// Empty if it cannot be read. stdio would allocate behind the caller's allocator.
void read_text(const char* folder, const char* subfolder, const char* name, Text& text) {
  Message path;
  path.append("%s%s/%s", folder, subfolder, name);
  const int file = open(path.text(), O_RDONLY | O_CLOEXEC);
  const ssize_t size = file >= 0 ? read(file, text, sizeof(text) - 1) : 0;
  text[std::max<ssize_t>(size, 0)] = '\0';
  if (file >= 0) close(file);
}

// "max" and -1 mean no limit.
void apply_quota(const char* quota, const char* period, uint32_t& cores) {
  const long long time = std::atoll(quota);
  const long long each = period != nullptr ? std::atoll(period) : 0;
  if (time > 0 && each > 0)
    cores = static_cast<uint32_t>(std::min<long long>(cores, ceil_div(time, each)));
}

}  // namespace

uint32_t usable_cores() {
  cpu_set_t allowed;
  uint32_t cores = sched_getaffinity(0, sizeof(allowed), &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : std::thread::hardware_concurrency();
  Text quota;
  Text period;
  read_text("/sys/fs/cgroup", "/cpu", "cpu.cfs_quota_us", quota);
  read_text("/sys/fs/cgroup", "/cpu", "cpu.cfs_period_us", period);
  apply_quota(quota, period, cores);
  // In cgroup v2, any group above the process's own may hold the limit.
  Text groups;
  read_text("/proc", "/self", "cgroup", groups);
  if (char* entry = std::strstr(groups, "0::/")) {
    char* group = entry + std::strlen("0::");
    for (char* end = group + std::strcspn(group, "\n"); end != nullptr;
         end = std::strrchr(group, '/')) {
      *end = '\0';
      read_text("/sys/fs/cgroup", group, "cpu.max", quota);
      apply_quota(quota, std::strchr(quota, ' '), cores);
    }
  }
  return std::max(cores, 1U);
}
#else
uint32_t usable_cores() { return std::max(std::thread::hardware_concurrency(), 1U); }
#endif

}  // namespace ocrc::runtime
