#include "sdk/models/download.h"

#include <curl/curl.h>
#include <unistd.h>

#include <chrono>
#include <memory>
#include <thread>

#include "sdk/support/files.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {
namespace {

// Far above any OCR model, and a bound on the memory that a wrong server can take.
constexpr curl_off_t kMaxBytes = curl_off_t{1} << 30;
// These are huggingface_hub's. Waits are in seconds.
constexpr int kRetries = 5;
constexpr int kLongestBackOff = 8;
// The hub counts requests over five minutes. A server that asks for more is not about to recover.
constexpr int kLongestWaitAskedFor = 310;

// Redraws one line on a terminal; elsewhere, writes a line at the start and at the end.
class Progress {
 public:
  Progress(CURL* transfer, std::string label, size_t held)
      : transfer_(transfer), label_(std::move(label)), held_(static_cast<curl_off_t>(held)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_ >= 0 && on_terminal_) std::fputc('\n', stderr);
  }

  void show(size_t received) {
    curl_off_t total = -1;
    curl_easy_getinfo(transfer_, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    if (total > 0) total += held_;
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
  curl_off_t held_;  // from earlier attempts
  bool on_terminal_ = isatty(STDERR_FILENO) != 0;
  int shown_ = -1;
};

struct Receiver {
  std::string& body;
  Progress progress;
};

size_t receive(char* data, size_t /*always one*/, size_t size, void* user) noexcept {
  auto& receiver = *static_cast<Receiver*>(user);
  if (receiver.body.size() + size > kMaxBytes) return 0;  // libcurl counts only this attempt's
  receiver.body.append(data, size);
  receiver.progress.show(receiver.body.size());
  return size;
}

void configure(CURL* transfer, const DownloadRequest& request) {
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
}

constexpr int kFirstResponse = 0;
constexpr int kLastResponse = -1;

std::string header_of(CURL* transfer, const std::string& name, int response) {
  curl_header* header = nullptr;
  const CURLHcode code =
      curl_easy_header(transfer, name.c_str(), 0, CURLH_HEADER, response, &header);
  return code == CURLHE_OK ? header->value : "";
}

// In seconds. The hub says when its limit ends, as in `RateLimit: "resolvers";r=0;t=55`.
std::optional<curl_off_t> wait_asked_for(CURL* transfer) {
  const std::vector<std::string> limit =
      split(header_of(transfer, "RateLimit", kLastResponse), ';');
  if (limit.size() == 3 && trimmed(limit[1]) == "r=0" && trimmed(limit[2]).starts_with("t=")) {
    if (const auto seconds = number_in<uint32_t>(trimmed(limit[2]).substr(2))) {
      return curl_off_t{*seconds} + 1;  // it is rounded down
    }
  }
  if (header_of(transfer, "Retry-After", kLastResponse).empty()) return std::nullopt;
  curl_off_t seconds = 0;
  curl_easy_getinfo(transfer, CURLINFO_RETRY_AFTER, &seconds);
  return seconds;
}

struct Attempt {
  CURLcode code = CURLE_OK;
  long status = 0;  // of an HTTP error; otherwise 0
  bool reached_server = false;
  std::optional<curl_off_t> wait;
  std::string reason;

  bool is_busy() const { return status == 408 || status == 429 || status >= 500; }
  bool is_refused() const { return status == 400 || status == 401 || status == 403; }
  bool cannot_resume() const { return code == CURLE_RANGE_ERROR || status == 416; }
  bool is_cut() const {
    constexpr CURLcode kCuts[] = {CURLE_PARTIAL_FILE,       CURLE_GOT_NOTHING,
                                  CURLE_RECV_ERROR,         CURLE_SEND_ERROR,
                                  CURLE_OPERATION_TIMEDOUT, CURLE_COULDNT_CONNECT,
                                  CURLE_SSL_CONNECT_ERROR,  CURLE_COULDNT_RESOLVE_HOST,
                                  CURLE_HTTP2_STREAM,       CURLE_HTTP2};
    return std::ranges::count(kCuts, code) != 0;
  }
};

// Asks for what `result` still lacks.
Attempt attempt(const DownloadRequest& request, Download& result) {
  char reason[CURL_ERROR_SIZE] = "";
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(),
                                                                  curl_easy_cleanup);
  CURL* transfer = owner.get();
  if (transfer == nullptr) fail("libcurl could not start.");
  configure(transfer, request);
  Receiver receiver{result.body, {transfer, request.progress_label, result.body.size()}};
  curl_easy_setopt(transfer, CURLOPT_ERRORBUFFER, reason);
  curl_easy_setopt(transfer, CURLOPT_WRITEFUNCTION, receive);
  curl_easy_setopt(transfer, CURLOPT_WRITEDATA, &receiver);
  curl_easy_setopt(transfer, CURLOPT_RESUME_FROM_LARGE,
                   static_cast<curl_off_t>(result.body.size()));

  Attempt outcome{.code = curl_easy_perform(transfer)};
  long status = 0;
  long bytes_sent = 0;
  curl_easy_getinfo(transfer, CURLINFO_RESPONSE_CODE, &status);
  curl_easy_getinfo(transfer, CURLINFO_REQUEST_SIZE, &bytes_sent);
  outcome.status = status >= 400 ? status : 0;
  outcome.reached_server = bytes_sent > 0;
  outcome.wait = wait_asked_for(transfer);
  outcome.reason = reason[0] != '\0' ? reason : curl_easy_strerror(outcome.code);
  result.wanted_header = header_of(transfer, request.wanted_header, kFirstResponse);
  return outcome;
}

}  // namespace

Download download(DownloadRequest request) {
  Download result;
  size_t furthest = 0;
  int retries = 0;
  bool resumes = true;
  bool reached_server = false;  // so that a machine with no network fails at once
  const char* token_remark = "";
  while (true) {
    if (!resumes) result.body.clear();
    const Attempt last = attempt(request, result);
    if (last.code == CURLE_OK && last.status == 0) return result;
    if (last.is_refused() && !request.bearer_token.empty()) {
      request.bearer_token.clear();
      token_remark = ", with the token and without it";
      continue;
    }
    if (last.cannot_resume() && std::exchange(resumes, false)) continue;

    reached_server = reached_server || last.reached_server;
    const bool advanced = result.body.size() > furthest;
    furthest = std::max(furthest, result.body.size());
    if (advanced) retries = 0;
    const curl_off_t wait = last.is_busy()
                                ? last.wait.value_or(std::min(1 << retries, kLongestBackOff))
                            : advanced ? 0
                                       : 1;
    if (!reached_server || !(last.is_busy() || last.is_cut()) || ++retries > kRetries) {
      fail("{} could not be downloaded: {}{}.", request.url, last.reason,
           last.is_refused() ? token_remark : "");
    }
    if (wait > kLongestWaitAskedFor) {
      fail("{} could not be downloaded: {}, and the server asks for a wait of {} s.", request.url,
           last.reason, wait);
    }
    note("{}: {}. Trying again in {} s ({} of {}).", request.url, last.reason, wait, retries,
         kRetries);
    std::this_thread::sleep_for(std::chrono::seconds(wait));
  }
}

}  // namespace ocrc::sdk
