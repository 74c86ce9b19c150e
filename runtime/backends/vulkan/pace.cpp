#include "runtime/backends/vulkan/pace.h"

#include <algorithm>
#include <limits>

namespace ocrc::runtime {
namespace {

// A tenth of what watchdogs allow, since some kernels are several times slower than others for
// their work: Panfrost and V3D allow 500 ms, and Windows and amdgpu 2 s.
constexpr double kAimUs = 50e3;
constexpr double kDiscreteAimUs = 200e3;
// Until a submit has been timed. The slowest GPUs sustain about 10 GFLOP/s, and the slowest
// cards 50.
constexpr double kFirstWork = 2e9;
constexpr double kDiscreteFirstWork = 4e10;
// A GPU that is busy with another program is slow to answer, however little it is given.
constexpr double kLeastWork = 5e8;

}  // namespace

void Pace::start(ocrc_device_type type, bool step_by_step) {
  if (step_by_step || type == OCRC_DEVICE_SOFTWARE) {
    most_work_ = step_by_step ? -1 : std::numeric_limits<double>::max();
    return;
  }
  most_work_ = type == OCRC_DEVICE_DISCRETE ? kDiscreteFirstWork : kFirstWork;
  aim_us_ = type == OCRC_DEVICE_DISCRETE ? kDiscreteAimUs : kAimUs;
}

void Pace::measure(double work, double us) {
  if (aim_us_ == 0 || work == 0) return;
  // A short submit is mostly overhead, so it can show that the GPU is faster but not that it is
  // slower.
  const double shown = work * aim_us_ / std::max(us, 1.0);
  if (shown > most_work_ || us > 2 * aim_us_) most_work_ = std::max(shown, kLeastWork);
}

}  // namespace ocrc::runtime
