#include "sdk/inputs/orientation.h"

#include <allheaders.h>

namespace ocrc::sdk {

PixPointer turn_upright(PixPointer pix, int orientation) {
  // By orientation: clockwise quarter turns, and then whether to swap left and right.
  constexpr int kTurns[] = {0, 0, 0, 2, 2, 1, 1, 3, 3};
  constexpr bool kMirrored[] = {false, false, true, false, true, true, false, true, false};
  if (orientation < 2 || orientation > 8) return pix;
  if (kTurns[orientation] != 0) pix = own(pixRotateOrth(pix.get(), kTurns[orientation]));
  if (kMirrored[orientation]) pixFlipLR(pix.get(), pix.get());
  return pix;
}

}  // namespace ocrc::sdk
