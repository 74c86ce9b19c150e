// Copies objects from one PDF into another, with all that they refer to. qpdf's own copier
// recurses along references, and so a long list of bookmarks would overflow the stack.
#pragma once

#include <functional>
#include <map>

#include "sdk/outputs/pdf/objects.h"
#include "sdk/outputs/pdf/spool.h"

namespace ocrc::sdk {

class ObjectCopier {
 public:
  // Sees each dictionary as it is copied: the original, and the copy, whose entries it may replace.
  using Adjust = std::function<void(const Object& original, Object copy)>;

  // Streams go through the spool, so the copies outlive their source.
  ObjectCopier(QPDF& into, Spool& spool, Adjust adjust)
      : into_(into), spool_(spool), adjust_(std::move(adjust)) {}

  // References to `original` will lead to `counterpart`, and it is not copied.
  void equate(const Object& original, const Object& counterpart);

  // Each object is copied once, however often it is asked for.
  Object copy(const Object& original);
  Objects copy_items(const Object& array) { return items(copy(array)); }

 private:
  Object reference_to(const Object& original);
  Object copy_value(const Object& original);

  QPDF& into_;
  Spool& spool_;
  const Adjust adjust_;
  std::map<QPDFObjGen, Object> copies_;
  Objects waiting_;  // originals whose copies are still empty
};

}  // namespace ocrc::sdk
