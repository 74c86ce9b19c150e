// Removes the text that an earlier reading left in a page: text that is neither filled nor
// stroked, is wholly transparent, or lies under an opaque picture of the whole page.
#pragma once

#include <map>
#include <optional>

#include "sdk/outputs/pdf/objects.h"

namespace ocrc::sdk {

// For the pages of one PDF. No pixel of a page changes.
class HiddenText {
 public:
  explicit HiddenText(QPDF& pdf) : pdf_(pdf) {}

  struct Removed {
    bool any = false;
    bool covered = false;  // some of it was drawn as visible text is, and then covered
  };
  Removed remove_from(Object page);

 private:
  class Scan;
  struct Form {
    bool changed = false;
    bool only_text = false;
    bool inherits = false;  // whatever draws it decides whether its text is seen
  };

  Form remove_from_form(Object form, const Object& outer_resources, int depth);

  QPDF& pdf_;
  std::map<QPDFObjGen, Form> forms_;
};

}  // namespace ocrc::sdk
