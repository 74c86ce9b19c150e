#include "tools/pictures/pdfium.h"

#include <dlfcn.h>

#include "tools/support/messages.h"

namespace ocrc::tools::pdfium {
namespace {

void* loaded(void* address) {
  if (address == nullptr) {
    fail(
        "PDFium, which reads PDF files, cannot be loaded: {}.\n"
        "  Put the libpdfium.so of pypdfium2 5 in a folder on LD_LIBRARY_PATH.",
        dlerror());
  }
  return address;
}

void* library() {
  static void* const handle = loaded(dlopen("libpdfium.so", RTLD_LAZY | RTLD_LOCAL));
  return handle;
}

}  // namespace

Symbol::Symbol(const char* name) : address_(loaded(dlsym(library(), name))) {}

std::unique_lock<std::mutex> lock() {
  static std::mutex mutex;
  return std::unique_lock(mutex);
}

const Functions& api() {
  static const Functions functions = [] {
    const Functions found;
    found.initialise();
    return found;
  }();
  return functions;
}

}  // namespace ocrc::tools::pdfium
