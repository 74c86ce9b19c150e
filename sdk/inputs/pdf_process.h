// A process in which PDFium runs, so that no PDF can stop ocrc itself.
#pragma once

#include <sys/types.h>

#include <string>

#include "sdk/inputs/descriptor.h"
#include "sdk/inputs/pdf_messages.h"

namespace ocrc::sdk {

// No fault of a file's, so it is not an Error.
class WorkerUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// For one thread at a time.
class PdfProcess {
 public:
  PdfProcess();
  PdfProcess(const PdfProcess&) = delete;
  PdfProcess& operator=(const PdfProcess&) = delete;
  ~PdfProcess();  // ends it at once

  // The time limit is for all requests from here on.
  void begin_task();
  // Throws if the worker reports a fault, crashes or passes a limit, with `name` in the message.
  template <typename Answer>
  Answer ask(const PdfRequest& request, const std::string& name, int file = -1) {
    const std::string bytes = exchange(request, name, file);
    Unpacker unpack(bytes);
    throw_any_fault(unpack, name);
    Answer answer{};
    unpack(answer);
    return answer;
  }
  void tell(const PdfRequest& request, int file = -1);

  bool is_alive() const;
  // With no request unanswered, and not bloated by an earlier one.
  bool is_fit() const;
  // In a forked child, where it belongs to the parent.
  void disown();

  uint64_t document = 0;  // the number of the file that it has open

 private:
  std::string exchange(const PdfRequest& request, const std::string& name, int file);
  static void throw_any_fault(Unpacker& unpack, const std::string& name);
  void receive(std::span<char> bytes, const std::string& name);
  void check_limits(const std::string& name) const;
  double cpu_seconds() const;
  double mebibytes_held() const;

  Descriptor socket_;
  pid_t process_ = 0;
  bool is_midway_ = false;
  bool has_answered_ = false;
  double cpu_at_start_ = 0;
  double seconds_waited_ = 0;
};

}  // namespace ocrc::sdk
