#include <algorithm>
#include <map>
#include <utility>

#include "compiler/schedule/schedule.h"

namespace ocrc::compiler {

void assign_levels(std::vector<Kernel>& kernels) {
  std::map<int, int> after_writes;
  std::map<std::pair<int, int>, bool> written_in_level;  // by (buffer, level), where it is used
  int section = 0;
  int first_level = 0;  // of that section
  int end_level = 0;
  for (Kernel& kernel : kernels) {
    if (std::exchange(section, kernel.section) != kernel.section) first_level = end_level;
    kernel.level = first_level;
    std::vector<BufferUse> uses = kernel.buffers;
    std::erase_if(uses, [](const BufferUse& use) { return use.space != fb::Space::Arena; });
    for (const BufferUse& use : uses) {
      if (!use.written) kernel.level = std::max(kernel.level, after_writes[use.index]);
    }
    // The parts of a Concat may be written in any order. They take turns all the same, since
    // Vulkan's validation sees whole bindings and could not tell a real hazard from these.
    const auto clashes = [&](const BufferUse& use) {
      const auto other = written_in_level.find({use.index, kernel.level});
      return other != written_in_level.end() && (use.written || other->second);
    };
    while (std::ranges::any_of(uses, clashes)) ++kernel.level;
    end_level = std::max(end_level, kernel.level + 1);
    for (const BufferUse& use : uses) {
      written_in_level[{use.index, kernel.level}] |= use.written;
      if (use.written) {
        after_writes[use.index] = std::max(after_writes[use.index], kernel.level + 1);
      }
    }
  }
  std::ranges::stable_sort(kernels, {}, &Kernel::level);
}

}  // namespace ocrc::compiler
