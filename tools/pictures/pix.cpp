#include "tools/pictures/pix.h"

#include <allheaders.h>

#include <new>

namespace ocrc::tools {

void DestroyPix::operator()(Pix* pix) const { pixDestroy(&pix); }

PixPointer own(Pix* pix) {
  if (pix == nullptr) throw std::bad_alloc();
  return PixPointer(pix);
}

}  // namespace ocrc::tools
