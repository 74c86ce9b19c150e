// Works out a node of constants with the interpreter, so that no operator is written twice.
#pragma once

#include "compiler/import/site.h"

namespace ocrc::compiler {

// Imports it as usual if any input is not constant.
void import_folding(const Site& site, const Import& import);

}  // namespace ocrc::compiler
