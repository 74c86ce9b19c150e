#include "sdk/models/download.h"

#include <curl/curl.h>
#include <unistd.h>

#include <memory>

#include "sdk/support/files.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

// Far above any OCR model, and a bound on the memory that a wrong server can take.
constexpr curl_off_t kMaxBytes = curl_off_t{1} << 30;

// Redraws one line on a terminal; elsewhere, writes a line at the start and at the end.
class Progress {
 public:
  Progress(CURL* transfer, std::string label) : transfer_(transfer), label_(std::move(label)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_ >= 0 && on_terminal_) std::fputc('\n', stderr);
  }

  void show(size_t received) {
    curl_off_t total = -1;
    curl_easy_getinfo(transfer_, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    const int percent = total > 0 ? static_cast<int>(100 * received / total) : 0;
    const bool worth_a_line = shown_ < 0 || percent == 100;
    if (label_.empty() || percent == shown_ || !(on_terminal_ || worth_a_line)) return;
    shown_ = percent;
    const std::string amount =
        total > 0 ? std::format(": {:3}% of {:.1f} MiB", percent, mebibytes(total)) : "";
    std::fprintf(stderr, "downloading %s%s%c", label_.c_str(), amount.c_str(),
                 on_terminal_ ? '\r' : '\n');
  }

 private:
  CURL* transfer_;
  std::string label_;
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  int shown_ = -1;
};

struct Receiver {
  std::string& body;
  Progress progress;
};

size_t receive(char* data, size_t /*always one*/, size_t size, void* user) noexcept {
  auto& receiver = *static_cast<Receiver*>(user);
  receiver.body.append(data, size);
  receiver.progress.show(receiver.body.size());
  return size;
}

}  // namespace

Download download(const DownloadRequest& request) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                  curl_easy_cleanup);
  CURL* transfer = owner.get();
  if (transfer == nullptr) fail("libcurl could not start.");

  Download result;
  Receiver receiver{result.body, {transfer, request.progress_label}};
  char reason[CURL_ERROR_SIZE] = "";
  curl_easy_setopt(transfer, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(transfer, CURLOPT_USERAGENT, "ocrc/" OCRC_VERSION);
  curl_easy_setopt(transfer, CURLOPT_FOLLOWLOCATION, 1L);
  curl_easy_setopt(transfer, CURLOPT_FAILONERROR, 1L);
  curl_easy_setopt(transfer, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(transfer, CURLOPT_CONNECTTIMEOUT, request.timeout_seconds);
  curl_easy_setopt(transfer, CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl_easy_setopt(transfer, CURLOPT_LOW_SPEED_TIME, request.timeout_seconds);
  curl_easy_setopt(transfer, CURLOPT_MAXFILESIZE_LARGE, kMaxBytes);
  curl_easy_setopt(transfer, CURLOPT_ERRORBUFFER, reason);
  curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(transfer, CURLOPT_WRITEDATA, &receiver);
  if (!request.bearer_token.empty()) {
    curl_easy_setopt(transfer, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(transfer, CURLOPT_XOAUTH2_BEARER, request.bearer_token.c_str());
  }
  // libcurl's own bundle lies where it was built, and a package has moved from there.
  for (const char* bundle :
       {"/etc/ssl/cert.pem", "/etc/ssl/ca-bundle.pem", "/etc/pki/tls/certs/ca-bundle.crt",
        "/etc/ssl/certs/ca-certificates.crt"}) {
    if (access(bundle, R_OK) == 0) curl_easy_setopt(transfer, CURLOPT_CAINFO, bundle);
  }
  // The curl program and the hub's Python client read these; libcurl does not. The last wins.
  for (const char* variable : {"SSL_CERT_FILE", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE"}) {
    if (const auto bundle = environment_variable(variable)) {
      curl_easy_setopt(transfer, CURLOPT_CAINFO, bundle->c_str());
    }
  }

  if (const CURLcode code = curl_easy_perform(transfer); code != CURLE_OK) {
    fail("{} could not be downloaded: {}.", request.url,
         reason[0] != '\0' ? reason : curl_easy_strerror(code));
  }
  curl_header* header = nullptr;
  if (curl_easy_header(transfer, request.wanted_header.c_str(), 0, CURLH_HEADER, 0, &header) ==
      CURLHE_OK) {
    result.wanted_header = header->value;
  }
  return result;
}

}  // namespace ocrc::sdk
