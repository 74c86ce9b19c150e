// Follows each trail (see site.h) from node to node. A plan runs an open batch's items apart, and
// computes a counted axis in full, so this finds any node that would mix the positions of either.
#pragma once

#include "compiler/import/site.h"

namespace ocrc::compiler {

// Imports the node, and notes where the trails lie in its results. A node that is `composed` of
// others leaves that to them.
void import_following_trails(const Site& site, const Import& import, bool composed);

// The axis of a batch's value along which each item's follows the last one's, if there is one.
std::optional<int> axis_of_items(Builder& builder, const Known& known);

// A constant that was worked out from a counted axis's size, as the run will have it.
Known with_true_counts(Scope& scope, const Known& known);

}  // namespace ocrc::compiler
