#include <catch2/catch_test_macros.hpp>
#include <fstream>
#include <sstream>

#include "compiler/import/operators.h"

TEST_CASE("docs/reference/operators.md is what the operator table gives") {
  const std::string fresh = ocrc::compiler::operator_manual();
  std::ofstream(OCRC_FRESH_MANUAL) << fresh;
  std::ostringstream kept;
  kept << std::ifstream(OCRC_KEPT_MANUAL).rdbuf();
  INFO("It is stale. Run: cp " OCRC_FRESH_MANUAL " " OCRC_KEPT_MANUAL);
  CHECK((kept.str() == fresh));
}
