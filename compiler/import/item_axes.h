// Import sees one item of an open batch, and a plan runs items apart. This follows the axis that
// counts them from node to node, to find any node that would mix them.
#pragma once

#include "compiler/import/site.h"

namespace ocrc::compiler {

// Imports the node, and notes the axis in its results or else tells the builder of the mixing.
void import_following_items(const Site& site, const std::function<void(const Site&)>& import);

// Whether a batch's value is that of each item in turn, given that its first axis is 1.
bool lists_items_in_turn(const Scope& scope, const std::string& name);

}  // namespace ocrc::compiler
