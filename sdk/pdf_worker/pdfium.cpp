#include "sdk/pdf_worker/pdfium.h"

#include <dlfcn.h>

#include "sdk/support/messages.h"

namespace ocrc::sdk::pdfium {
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

// A package's has a name of its own.
void* library() {
  static void* const own = dlopen("libocrc_pdfium.so", RTLD_LAZY);
  static void* const found = loaded(own != nullptr ? own : dlopen("libpdfium.so", RTLD_LAZY));
  return found;
}

}  // namespace

Symbol::Symbol(const char* name) : address_(loaded(dlsym(library(), name))) {}

const Functions& api() {
  static const Functions functions = [] {
    const Functions found;
    found.initialise();
    return found;
  }();
  return functions;
}

}  // namespace ocrc::sdk::pdfium
