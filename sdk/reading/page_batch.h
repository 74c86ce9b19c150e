// Takes many files through decoding and reading at once, and delivers the results in order.
#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "sdk/inputs/picture.h"

namespace ocrc::sdk {

// Thrown by `prepare` or `process` for a fault that is not the page's own, and that ends the whole
// batch.
class FatalError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct PageHandlers {
  // Called from many threads at once. Returns the page's output.
  std::function<std::string(const PictureFile& file, int page, const Picture& picture)> process;
  // Called one at a time, in the order of the files and their pages.
  std::function<void(const std::string& output)> deliver;
  std::function<void(const std::string& message)> report_failure;
  // Called once, when the first picture has been decoded: on the caller's thread, and before any
  // other has started.
  std::function<void()> prepare = [] {};
};

struct BatchOptions {
  unsigned max_threads = 1;
  std::optional<double> pdf_dpi;  // as for PictureFile
  std::FILE* progress = nullptr;  // where a long batch shows how far it has come
};

// Memory is bounded, whatever the number of files. A file that fails does not stop the rest.
void process_pages(const std::vector<std::filesystem::path>& files, const BatchOptions& options,
                   const PageHandlers& handlers);

}  // namespace ocrc::sdk
