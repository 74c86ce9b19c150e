#include "tools/server/engines.h"

#include <algorithm>
#include <chrono>

namespace ocrc::tools {
namespace {

using namespace std::chrono_literals;

// A picture that brings down every device that it meets must not be passed on for ever.
constexpr int kAttempts = 2;
constexpr auto kFirstPause = 250ms;
constexpr std::chrono::milliseconds kLongestPause = 10s;

uint32_t listed_cpu() { return ocrc_devices_count(Devices::list().get()) - 1; }

// The default device comes first.
std::vector<uint32_t> devices_like_the_default() {
  const sdk::Device best(std::nullopt);
  std::vector<uint32_t> indices{best.info().index};
  if (sdk::environment_variable("OCRC_DEVICE")) return indices;
  for (uint32_t i = 0; const ocrc_device_info* device = ocrc_devices_get(best.devices(), i); ++i) {
    if (i != indices[0] && device->type == best.info().type) indices.push_back(i);
  }
  return indices;
}

}  // namespace

// Keeps an engine alive for one call.
class Engines::Use {
 public:
  explicit Use(Engines& engines) : engines_(engines) {
    const auto rank = [](const Slot& slot) {
      return std::tuple(slot.state != State::kReady, slot.users);
    };
    std::unique_lock lock(engines_.mutex_);
    engines_.changed_.wait(lock, [&] {
      engines_.refuse_if_all_are_down(lock);
      slot_ = &*std::ranges::min_element(engines_.slots_, {}, rank);
      return slot_->state == State::kReady;
    });
    ++slot_->users;
  }
  Use(const Use&) = delete;
  Use& operator=(const Use&) = delete;

  ~Use() {
    const std::lock_guard lock(engines_.mutex_);
    slot_->status.pages += pages_;
    if (--slot_->users == 0 && slot_->state != State::kReady) engines_.changed_.notify_all();
  }

  const Engine& engine() const { return *slot_->engine; }
  void count_pages(size_t pages) { pages_ = pages; }

  void report_loss(const sdk::RuntimeError& error) {
    const std::lock_guard lock(engines_.mutex_);
    if (std::exchange(slot_->state, State::kOpening) != State::kReady) return;
    ++slot_->status.losses;
    sdk::note("device {} is lost, and will be opened again. It said: {}", slot_->status.index,
              error.what());
  }

 private:
  Engines& engines_;
  Slot* slot_ = nullptr;
  size_t pages_ = 0;
};

Engines::Engines(SessionOpener open, const std::vector<uint32_t>& devices)
    : open_(std::move(open)) {
  for (const uint32_t device : devices.empty() ? devices_like_the_default() : devices) {
    try {
      add(device, devices.empty() && slots_.empty());
    } catch (const std::runtime_error& error) {
      if (!devices.empty() || slots_.empty()) throw;
      sdk::note("device {} is left out: {}", device, error.what());
    }
  }
}

void Engines::add(uint32_t device, bool is_default) {
  std::unique_lock lock(mutex_);
  Slot& slot = slots_.emplace_back(DeviceStatus{device}, is_default);
  slot.keeper = std::jthread([this, &slot](const std::stop_token& stop) { keep(slot, stop); });
  changed_.wait(lock, [&] { return slot.state != State::kOpening; });
  lock.unlock();
  if (const std::exception_ptr failure = slot.failure) {
    slots_.pop_back();
    std::rethrow_exception(failure);
  }
}

void Engines::keep(Slot& slot, const std::stop_token& stop) {
  std::unique_ptr<sdk::Session> session;
  try {
    session = open_(slot.is_default ? std::nullopt : std::optional(slot.status.index));
  } catch (...) {
    const std::lock_guard lock(mutex_);
    slot.failure = std::current_exception();
    slot.state = State::kDown;
    changed_.notify_all();
  }
  while (session) {
    lend(slot, *session, stop);
    session.reset();
    session = reopen(slot, stop);
  }
}

// Until the device is lost and its last call has returned.
void Engines::lend(Slot& slot, const sdk::Session& session, const std::stop_token& stop) {
  const ocrc_engine_info info = session.engine().info();
  std::unique_lock lock(mutex_);
  slot.status.index = info.device->index != OCRC_CPU_INDEX ? info.device->index : listed_cpu();
  slot.status.name = info.device->name;
  slot.status.driver = sdk::driver_of(*info.device);
  slot.status.variant = info.variant;
  slot.engine = &session.engine();
  slot.state = State::kReady;
  changed_.notify_all();
  changed_.wait(lock, stop, [&] { return slot.state != State::kReady && slot.users == 0; });
}

std::unique_ptr<sdk::Session> Engines::reopen(Slot& slot, const std::stop_token& stop) {
  const DeviceStatus& device = slot.status;
  for (auto pause = kFirstPause; !stop.stop_requested();) {
    try {
      // When a GPU goes, the next device takes its number, and that may be a software one.
      if (const sdk::Device found(device.index); found.info().name != device.name) {
        sdk::fail("that number now belongs to {}.", found.info().name);
      }
      auto session = open_(device.index);
      sdk::note("device {} is back.", device.index);
      return session;
    } catch (const std::exception& error) {
      if (pause == kFirstPause)
        sdk::note("device {} stays down for now: {}", device.index, error.what());
    }
    std::unique_lock lock(mutex_);
    slot.state = State::kDown;
    changed_.notify_all();
    changed_.wait_for(lock, stop, pause, [] { return false; });
    pause = std::min(2 * pause, kLongestPause);
  }
  return nullptr;
}

Result Engines::run(size_t pages, const std::function<Result(const Engine&)>& call) {
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    Use use(*this);
    try {
      Result result = call(use.engine());
      use.count_pages(pages);
      return result;
    } catch (const sdk::RuntimeError& error) {
      if (!sdk::ends_engines(error)) throw;
      use.report_loss(error);
    }
  }
  refuse(kNoDevice, "the GPU was lost twice while it read this request. Try again later.");
}

void Engines::refuse_if_all_are_down() const { refuse_if_all_are_down(std::unique_lock(mutex_)); }

void Engines::refuse_if_all_are_down(const std::unique_lock<std::mutex>& /*held*/) const {
  if (std::ranges::all_of(slots_, [](const Slot& slot) { return slot.state == State::kDown; })) {
    refuse(kNoDevice, "the GPU was lost, and has not come back. Try again later.");
  }
}

std::vector<DeviceStatus> Engines::status() const {
  const std::lock_guard lock(mutex_);
  std::vector<DeviceStatus> devices;
  for (const Slot& slot : slots_) {
    devices.emplace_back(slot.status).ready = slot.state == State::kReady;
  }
  return devices;
}

}  // namespace ocrc::tools
