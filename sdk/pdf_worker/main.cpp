// ocrc-pdf-worker: answers the requests of sdk/inputs/pdf_messages.h, until its socket closes.
#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include <filesystem>
#include <fstream>
#include <thread>

#include "sdk/inputs/limits.h"
#include "sdk/pdf_worker/page.h"

namespace ocrc::sdk {
namespace {

// A host program may have left its own open, and must be able to close them for good.
void close_inherited_descriptors() {
  std::vector<int> numbers;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    numbers.push_back(std::stoi(entry.path().filename()));
  }
  for (const int number : numbers) {
    if (number > kWorkerSocket) close(number);
  }
}

// Even in the middle of a page. A child that the parent has forked may keep the socket open, and
// the kernel's own notice would come as soon as the thread that started this one had ended.
void end_with(pid_t parent) {
  constexpr int kMilliseconds = 1000;
  pollfd closed{kWorkerSocket, POLLRDHUP};
  while (poll(&closed, 1, kMilliseconds) <= 0 && getppid() == parent) {
  }
  _exit(0);
}

bool receive(PdfRequest& request, Descriptor& file) {
  iovec content{&request, sizeof(request)};
  alignas(cmsghdr) char control[CMSG_SPACE(sizeof(int))];
  msghdr message{.msg_iov = &content,
                 .msg_iovlen = 1,
                 .msg_control = control,
                 .msg_controllen = sizeof(control)};
  if (recvmsg(kWorkerSocket, &message, MSG_WAITALL) != sizeof(request)) return false;
  int number = -1;
  if (cmsghdr* header = CMSG_FIRSTHDR(&message))
    std::memcpy(&number, CMSG_DATA(header), sizeof(number));
  file = Descriptor(number);
  return true;
}

void send_answer(auto&&... values) {
  uint32_t size = 0;
  Packer pack;
  pack(size, values...);
  std::string bytes = std::move(pack).bytes();
  if (bytes.size() > UINT32_MAX) _exit(1);
  size = bytes.size() - sizeof(size);
  std::memcpy(bytes.data(), &size, sizeof(size));
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t sent = send(kWorkerSocket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0) _exit(1);
    rest.remove_prefix(sent);
  }
}

class Worker {
 public:
  void answer(const PdfRequest& request, Descriptor file) {
    if (request.step == PdfStep::kDraw) return send_answer(PdfFault::kNone, draw(file));
    page_.reset();
    if (request.step == PdfStep::kClose) return document_.reset();
    if (request.step == PdfStep::kOpen) {
      return send_answer(PdfFault::kNone, document_.emplace(std::move(file)).facts());
    }
    send_answer(PdfFault::kNone, page_.emplace(document_.value(), request).parsed());
  }

 private:
  PdfPixels draw(const Descriptor& memory) {
    OpenPage& page = page_.value();
    const size_t count = size_t{1} * page.parsed().size.width * page.parsed().size.height;
    void* address = mmap(nullptr, 4 * count, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE,
                         memory.get(), 0);
    if (address == MAP_FAILED) throw std::bad_alloc();
    const auto unmap = [&](void* mapped) { munmap(mapped, 4 * count); };
    const std::unique_ptr<void, decltype(unmap)> mapping(address, unmap);
    return page.draw({static_cast<uint32_t*>(address), count});
  }

  std::optional<Document> document_;
  std::optional<OpenPage> page_;
};

void serve() {
  std::optional<std::string> unusable;
  try {
    pdfium::api();
  } catch (const Error& error) {
    unusable = error.what();
  }
  send_answer();
  Worker worker;
  PdfRequest request{};
  for (Descriptor file; receive(request, file); file = Descriptor()) {
    try {
      if (unusable) {
        send_answer(PdfFault::kBrokenInstallation, *unusable);
      } else {
        worker.answer(request, std::move(file));
      }
    } catch (const TooManyPixels& error) {
      send_answer(PdfFault::kTooLarge, std::string(error.what()));
    } catch (const Error& error) {
      send_answer(PdfFault::kDamaged, std::string(error.what()));
    }
  }
  _exit(0);  // nothing needs to be freed
}

}  // namespace
}  // namespace ocrc::sdk

// Any other exception ends the process, which the parent reports as a crash.
int main() {  // NOLINT(bugprone-exception-escape)
  using namespace ocrc::sdk;
  int type = 0;
  if (socklen_t size = sizeof(type);
      getsockopt(kWorkerSocket, SOL_SOCKET, SO_TYPE, &type, &size) != 0) {
    report_error("this program is a part of ocrc, which starts it to read PDF files.");
    return 2;
  }
  close_inherited_descriptors();
  // A core file would hold the user's document.
  const rlimit nothing{};
  setrlimit(RLIMIT_CORE, &nothing);
  // If the machine runs out of memory, a page is lost and not the program.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  std::thread(end_with, getppid()).detach();
  serve();
}
