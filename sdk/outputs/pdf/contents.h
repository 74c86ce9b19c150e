// The operators that draw a page or a form.
#pragma once

#include <functional>
#include <optional>
#include <qpdf/QPDFTokenizer.hh>
#include <string>
#include <vector>

#include "sdk/outputs/pdf/objects.h"

namespace ocrc::sdk {

struct Operation {
  std::string name;
  std::vector<QPDFTokenizer::Token> operands;
  std::string source;  // as the stream has it, from the end of the operation before

  double number(size_t operand) const;  // 0 if there is none
  std::string resource() const;         // the name that it begins with, or ""
};

// A stream, or an array of them, decoded. Nothing if that fails or passes a limit.
std::optional<std::string> decoded(const Object& streams);

// The sources of the operations add up to the content; the last may have no name.
void for_each_operation(const std::string& content, const std::function<void(Operation&)>& visit);

}  // namespace ocrc::sdk
