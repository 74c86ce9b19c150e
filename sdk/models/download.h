// One HTTP GET into memory, with progress on standard error.
#pragma once

#include <string>

namespace ocrc::sdk {

struct DownloadRequest {
  std::string url;
  std::string bearer_token;    // not sent on after a redirect to another host
  std::string wanted_header;   // a header to keep from the first response
  std::string progress_label;  // empty for no progress
  long timeout_seconds = 30;   // to connect, and for a transfer that has stalled
};

struct Download {
  std::string body;
  std::string wanted_header;
};

Download download(const DownloadRequest& request);

}  // namespace ocrc::sdk
