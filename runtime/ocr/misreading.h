// The signs that REC leaves on a line whose letters it lacks.
#pragma once

#include "runtime/ocr/line.h"

namespace ocrc::runtime {

struct Misreading {
  float doubt;  // over zero if the line may be in another script, and the more the likelier
  float place;  // of the plainest sign, in the line's heights from its start
  bool has_accents;
};

Misreading misreading_of(const Line& line, const Transcript& transcript);

}  // namespace ocrc::runtime
