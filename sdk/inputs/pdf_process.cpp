#include "sdk/inputs/pdf_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <charconv>
#include <csignal>
#include <ctime>
#include <fstream>

#include "sdk/inputs/limits.h"
#include "sdk/inputs/wanted.h"
#include "sdk/modules/modules.h"
#include "sdk/support/files.h"

namespace ocrc::sdk {
namespace {

constexpr const char* kSecondsVariable = "OCRC_PDF_SECONDS";
constexpr const char* kMemoryVariable = "OCRC_PDF_MEMORY";
constexpr int kMillisecondsBetweenChecks = 20;
// The limit is on processor time, so that a busy machine refuses no page. This ends a worker that
// is stuck without using any.
constexpr double kWaitPerSecond = 20;
constexpr double kMostMebibytesAtRest = 256;

double limit_from(const char* variable, double otherwise) {
  const std::optional<std::string> text = environment_variable(variable);
  if (!text) return otherwise;
  double limit = 0;
  const char* end = text->data() + text->size();
  if (std::from_chars(text->data(), end, limit).ptr != end || !(limit > 0)) {
    throw WorkerUnavailable(std::format(
        "{} cannot be '{}'.\n  Give a number above zero, or unset it.", variable, *text));
  }
  return limit;
}

struct Limits {
  double seconds = limit_from(kSecondsVariable, 30);
  double mebibytes = limit_from(kMemoryVariable, 2048);
};

const Limits& limits() {
  static const Limits read_once;
  return read_once;
}

[[noreturn]] void fail_to_start(std::string_view why) {
  throw WorkerUnavailable(
      std::format("{}, which reads PDF files, cannot be started: {}.\n"
                  "  If the machine is not short of resources, build or install ocrc again.",
                  part_path(OCRC_PDF_WORKER).string(), why));
}

// Unlike fork, this is safe among threads, and copies nothing of a GPU's driver.
pid_t spawn(int socket) {
  std::string program = part_path(OCRC_PDF_WORKER).string();
  char* const arguments[] = {program.data(), nullptr};
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, kWorkerSocket);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, standard, "/dev/null", O_RDWR, 0);
  }
  // Ctrl-C and a service manager signal every process, but a server still finishes its requests.
  sigset_t blocked;
  sigemptyset(&blocked);
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaddset(&blocked, signal);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &blocked);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  pid_t process = 0;
  const int error =
      posix_spawn(&process, program.c_str(), &actions, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_to_start(std::strerror(error));
  return process;
}

}  // namespace

PdfProcess::PdfProcess() {
  limits();
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    fail_to_start(std::strerror(errno));
  }
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  process_ = spawn(theirs.get());
}

PdfProcess::~PdfProcess() {
  // A host program may have collected it, and its number is then no longer ours.
  if (process_ == 0 || waitpid(process_, nullptr, WNOHANG) != 0) return;
  kill(process_, SIGKILL);
  while (waitpid(process_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void PdfProcess::disown() {
  process_ = 0;
  socket_ = Descriptor();
}

void PdfProcess::begin_task() {
  cpu_at_start_ = cpu_seconds();
  seconds_waited_ = 0;
}

bool PdfProcess::is_alive() const {
  pollfd ended{socket_.get(), POLLIN};
  return poll(&ended, 1, 0) == 0;
}

bool PdfProcess::is_fit() const {
  // Only slow work takes much memory, and asking for it would slow a typed page.
  return !is_midway_ && (seconds_waited_ == 0 || mebibytes_held() < kMostMebibytesAtRest);
}

// A worker that has gone is noticed by the next wait for it.
void PdfProcess::tell(const PdfRequest& request, int file) {
  PdfRequest copy = request;
  iovec content{&copy, sizeof(copy)};
  msghdr message{.msg_iov = &content, .msg_iovlen = 1};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(file))] = {};
  if (file >= 0) {
    message.msg_control = control;
    message.msg_controllen = sizeof(control);
    cmsghdr* header = CMSG_FIRSTHDR(&message);
    *header = {
        .cmsg_len = CMSG_LEN(sizeof(file)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(header), &file, sizeof(file));
  }
  while (sendmsg(socket_.get(), &message, MSG_NOSIGNAL) < 0 && errno == EINTR) {
  }
}

std::string PdfProcess::exchange(const PdfRequest& request, const std::string& name, int file) {
  is_midway_ = true;
  tell(request, file);
  uint32_t size = 0;
  const std::span size_bytes(reinterpret_cast<char*>(&size), sizeof(size));
  if (!has_answered_) receive(size_bytes, name);  // it says first that it has started
  has_answered_ = true;
  receive(size_bytes, name);
  std::string bytes(size, '\0');
  receive(bytes, name);
  is_midway_ = false;
  return bytes;
}

void PdfProcess::throw_any_fault(Unpacker& unpack, const std::string& name) {
  PdfFault fault{};
  unpack(fault);
  if (fault == PdfFault::kNone) return;
  std::string message;
  unpack(message);
  if (fault == PdfFault::kBrokenInstallation) throw WorkerUnavailable(message);
  if (fault == PdfFault::kTooLarge) throw TooManyPixels(name + message);
  throw Error(name + message);
}

void PdfProcess::receive(std::span<char> bytes, const std::string& name) {
  while (!bytes.empty()) {
    const ssize_t taken = recv(socket_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (taken > 0) {
      bytes = bytes.subspan(taken);
    } else if (taken == 0 || errno != EAGAIN) {
      if (!has_answered_) fail_to_start("it ended at once");
      fail("{}: PDFium crashed on it, or ran out of memory.\n  Copy or export the PDF again.",
           name);
    } else if (pollfd ready{socket_.get(), POLLIN};
               poll(&ready, 1, kMillisecondsBetweenChecks) <= 0) {
      seconds_waited_ += kMillisecondsBetweenChecks / 1e3;
      WhileWanted::check();
      if (has_answered_ || seconds_waited_ > kWaitPerSecond) check_limits(name);
    }
  }
}

// The system's own limits would not do: PDFium leaves out a picture for which it is denied memory.
void PdfProcess::check_limits(const std::string& name) const {
  if (mebibytes_held() > limits().mebibytes) {
    throw TooManyPixels(
        std::format("{}: it takes more than the limit of {} MiB of memory.\n"
                    "  If the file is sound, set {} to more MiB.",
                    name, limits().mebibytes, kMemoryVariable));
  }
  if (cpu_seconds() - cpu_at_start_ > limits().seconds ||
      seconds_waited_ > kWaitPerSecond * std::max(1.0, limits().seconds)) {
    throw TooManyPixels(
        std::format("{}: it takes more than the limit of {} s of processor time.\n"
                    "  If the file is sound, set {} to more seconds.",
                    name, limits().seconds, kSecondsVariable));
  }
}

double PdfProcess::cpu_seconds() const {
  clockid_t clock = 0;
  timespec used{};
  if (clock_getcpuclockid(process_, &clock) != 0 || clock_gettime(clock, &used) != 0) {
    return seconds_waited_;
  }
  return static_cast<double>(used.tv_sec) + static_cast<double>(used.tv_nsec) / 1e9;
}

// Without its code and the page's pixels, which are shared.
double PdfProcess::mebibytes_held() const {
  double mapped = 0;
  double resident = 0;
  double shared = 0;
  std::ifstream(std::format("/proc/{}/statm", process_)) >> mapped >> resident >> shared;
  return mebibytes((resident - shared) * getpagesize());
}

}  // namespace ocrc::sdk
