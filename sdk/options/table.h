// The options of a reading, from which the command line, HTTP, OpenAPI and Python are all made.
#pragma once

#include <span>
#include <string_view>
#include <variant>

#include "sdk/options/read_choices.h"

namespace ocrc::sdk {

enum class FrontEnd : uint8_t { kCommandLine, kHttp, kPython };

// What an option bears on. Each of the first three includes those before it.
enum class Scope : uint8_t {
  kPages,    // reading whole pages
  kLines,    // reading single lines too
  kInputs,   // drawing a page too
  kDrawing,  // only that
};

struct NamedValue {
  std::string_view name;
  uint32_t value;
};

struct Option {
  template <typename Value>
  using Field = Value ReadChoices::*;
  // The type of its field is an option's kind.
  using Flag = Field<bool>;
  using Number = Field<std::optional<double>>;
  using Count = Field<std::optional<uint32_t>>;
  using Text = Field<std::string>;
  using Choice = Field<uint32_t>;  // one of `values`; with `repeats`, any of them, as bits
  using FormatName = Field<std::vector<Format>>;
  using Pages = Field<PageRanges>;
  using Regions = Field<std::vector<ocrc_region>>;

  std::string_view name;  // as in HTTP
  std::variant<Flag, Number, Count, Text, Choice, FormatName, Pages, Regions> field;
  const char* help;
  const char* group = "READING";  // its heading in --help
  const char* form = "";          // stands for its value there
  Scope scope = Scope::kPages;
  double least = 0;
  double most = 0;
  std::span<const NamedValue> values;
  bool repeats = false;
  std::string_view excludes;  // names, with commas
  std::string_view example;
  char letter = 0;           // on the command line
  std::string_view keyword;  // in Python, if that is not `name`
  uint32_t runtime_flag = 0;
  float ocrc_read_options::* runtime_number = nullptr;

  template <typename Kind>
  bool is() const {
    return std::holds_alternative<Kind>(field);
  }
  std::string spelling(FrontEnd front_end) const;
};

std::span<const Option> option_table();

const Option* find_option(std::string_view name);  // null if there is none

}  // namespace ocrc::sdk
