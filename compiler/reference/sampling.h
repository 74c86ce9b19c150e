// Cutting an item from a picture, as plan.fbs describes it under Sample.
#pragma once

#include "compiler/reference/probes.h"

namespace ocrc::compiler {

// One normalised channel of the item's pixel (x, y).
float sample_picture(const SampleImage& operation, const Probe& probe, int x, int y, int channel);

}  // namespace ocrc::compiler
