// An engine on each of several devices. One whose device is lost is made again.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "sdk/engine/session.h"
#include "tools/server/service.h"

namespace ocrc::tools {

// Without a device: on the default one, which may give way to the CPU.
using SessionOpener = std::function<std::unique_ptr<sdk::Session>(std::optional<uint32_t> device)>;

class Engines {
 public:
  // Without `devices`, takes all those of the default one's kind on which an engine can be made.
  Engines(SessionOpener open, const std::vector<uint32_t>& devices);

  // On the least busy device. If that is lost meanwhile, the call is made once more.
  Result run(size_t pages, const std::function<Result(const Engine&)>& call);

  void refuse_if_all_are_down() const;
  std::vector<DeviceStatus> status() const;

 private:
  // kOpening lasts for one attempt, and is worth waiting for. kDown follows if that fails.
  enum class State : uint8_t { kOpening, kReady, kDown };

  struct Slot {
    DeviceStatus status;
    bool is_default = false;
    State state = State::kOpening;
    const Engine* engine = nullptr;
    size_t users = 0;
    std::exception_ptr failure;  // of the first attempt of all
    // It owns the session, since a driver may tie state to the thread that started it.
    std::jthread keeper;
  };

  class Use;

  void add(uint32_t device, bool is_default);
  void keep(Slot& slot, const std::stop_token& stop);
  std::unique_ptr<sdk::Session> reopen(Slot& slot, const std::stop_token& stop);
  void lend(Slot& slot, const sdk::Session& session, const std::stop_token& stop);
  void refuse_if_all_are_down(const std::unique_lock<std::mutex>& held) const;

  const SessionOpener open_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::list<Slot> slots_;
};

}  // namespace ocrc::tools
