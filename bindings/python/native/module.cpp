#include <ocrc.h>

#include "bindings/python/native/bindings.h"
#include "sdk/models/catalogue.h"

NB_MODULE(_native, module) {
  using namespace ocrc::python;
  nb::set_leak_warnings(false);  // a program may well end with a reader still open
  module.attr("VERSION") = OCRC_VERSION;
  module.attr("DEFAULT_MODEL") = ocrc::sdk::kDefaultModel;
  module.attr("MAX_SIDE") = OCRC_MAX_SIDE;
  await_unlocked_threads_at_exit();
  translate_errors();
  add_images(module);
  add_engines(module);
  add_documents(module);
  add_results(module);
  add_options(module);
  add_reading(module);
  add_streams(module);
  add_archives(module);
  add_networks(module);
  add_compiling(module);
}
