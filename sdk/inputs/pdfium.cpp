#include "sdk/inputs/pdfium.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

#include "sdk/support/files.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk::pdfium {
namespace {

constexpr int kPrivately = RTLD_LAZY | RTLD_LOCAL;

struct Copy {
  bool is_busy = false;
  void* library = nullptr;
  std::optional<Functions> functions;
};

struct Copies {
  std::mutex mutex;
  std::condition_variable freed;
  std::array<Copy, kMaxCopies> all;
  size_t count = 1;
  bool may_grow = true;
};

Copies& copies() {
  static Copies shared;
  return shared;
}

thread_local Copy* current = nullptr;

void* loaded(void* address) {
  if (address == nullptr) {
    fail(
        "PDFium, which reads PDF files, cannot be loaded: {}.\n"
        "  Put the libpdfium.so of pypdfium2 5 in a folder on LD_LIBRARY_PATH.",
        dlerror());
  }
  return address;
}

// A package's has a name of its own, so that a Python program never shares pypdfium2's.
void* load_original() {
  void* own = dlopen("libocrc_pdfium.so", kPrivately);
  return own != nullptr ? own : dlopen("libpdfium.so", kPrivately);
}

// The loader opens one file only once. Null where the system refuses code from memory.
void* load_duplicate() {
  void* original = load_original();
  link_map* facts = nullptr;
  if (original == nullptr || dlinfo(original, RTLD_DI_LINKMAP, static_cast<void*>(&facts)) != 0)
    return nullptr;
  const std::string code = read_file(facts->l_name);
  const int file = memfd_create("pdfium", MFD_CLOEXEC);  // stays open, to keep its name taken
  if (write(file, code.data(), code.size()) != std::ssize(code)) return nullptr;
  return dlopen(std::format("/proc/self/fd/{}", file).c_str(), kPrivately);
}

// With the mutex held.
bool find_free_copy(Copies& pool, size_t& index) {
  index = std::ranges::find(pool.all, false, &Copy::is_busy) - pool.all.begin();
  if (index == pool.count && index < kMaxCopies && std::exchange(pool.may_grow, false)) {
    pool.all[index].library = load_duplicate();
    pool.may_grow = pool.all[index].library != nullptr;
    if (pool.may_grow) ++pool.count;
  }
  return index < pool.count;
}

void take(Copy& copy) {
  copy.is_busy = true;
  current = &copy;
}

}  // namespace

Symbol::Symbol(const char* name) : address_(loaded(dlsym(current->library, name))) {}

Turn::Turn() : copy_(0) {
  Copies& pool = copies();
  std::unique_lock lock(pool.mutex);
  pool.freed.wait(lock, [&] { return find_free_copy(pool, copy_); });
  take(pool.all[copy_]);
}

Turn::Turn(size_t copy) : copy_(copy) {
  Copies& pool = copies();
  std::unique_lock lock(pool.mutex);
  pool.freed.wait(lock, [&] { return !pool.all[copy_].is_busy; });
  take(pool.all[copy_]);
}

Turn::~Turn() {
  const std::lock_guard lock(copies().mutex);
  std::exchange(current, nullptr)->is_busy = false;
  copies().freed.notify_all();
}

const Functions& api() {
  if (!current->functions) {
    if (current->library == nullptr) current->library = loaded(load_original());
    current->functions = Functions{};
    current->functions->initialise();
  }
  return *current->functions;
}

}  // namespace ocrc::sdk::pdfium
