#pragma once

#include "runtime/ocr/picture.h"

namespace ocrc::runtime {

// A copy, in `storage`, inside a thin frame of the background's colour. The GPU repeats a
// picture's edge outwards, which without the frame would draw out letters that touch it.
Status add_frame(const Picture& picture, Vector<uint8_t>& storage, Picture& framed);

}  // namespace ocrc::runtime
