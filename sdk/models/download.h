// An HTTP GET into memory, with progress on standard error. It is tried again after a passing
// fault, and goes on from where it was cut.
#pragma once

#include <string>

namespace ocrc::sdk {

struct DownloadRequest {
  std::string url;
  // Not sent on after a redirect to another host. If it is refused, the file may yet be public, so
  // it is asked for with none.
  std::string bearer_token;
  std::string wanted_header;   // a header to keep from the first response
  std::string progress_label;  // empty for no progress
  long timeout_seconds = 30;   // to connect, and for a transfer that has stalled
};

struct Download {
  std::string body;
  std::string wanted_header;
};

Download download(DownloadRequest request);

}  // namespace ocrc::sdk
