#include "sdk/inputs/pix.h"

#include <allheaders.h>

#include <new>

namespace ocrc::sdk {

void DestroyPix::operator()(Pix* pix) const { pixDestroy(&pix); }

PixPointer own(Pix* pix) {
  if (pix == nullptr) throw std::bad_alloc();
  return PixPointer(pix);
}

uint8_t* row_bytes(Pix* pix, int y) {
  return reinterpret_cast<uint8_t*>(pixGetData(pix) + ptrdiff_t{y} * pixGetWpl(pix));
}

}  // namespace ocrc::sdk
