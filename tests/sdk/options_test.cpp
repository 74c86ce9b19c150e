// Holds the C interface, the runtime's ranges, C# and JavaScript to the table of options.
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <map>
#include <regex>
#include <set>

#include "compiler/pipeline.h"
#include "sdk/engine/handles.h"
#include "sdk/models/catalogue.h"
#include "sdk/options/read_options.h"
#include "tests/sdk/scratch.h"

namespace ocrc::sdk {
namespace {

using Names = std::set<std::string>;
using Numbers = std::map<std::string, uint32_t>;

// They never reach ocrc_read_options, or only as another option does.
const Names kOnlyInTheLibrary = {"figures", "dpi",    "page",       "pages",
                                 "ocr",     "format", "characters", "recognize_only"};

std::string part_of(const char* file, const std::string& first, const std::string& last) {
  const std::string text = read_file(std::filesystem::path(OCRC_SOURCE_DIR) / file);
  const size_t start = text.find(first);
  REQUIRE(start != std::string::npos);
  return text.substr(start, text.find(last, start) - start);
}

// The pattern's groups are a name and a number, which may be empty.
Numbers found_in(const std::string& text, const char* pattern) {
  Numbers found;
  const std::regex expression(pattern);
  for (std::sregex_iterator at(text.begin(), text.end(), expression), end; at != end; ++at) {
    found[(*at)[1]] = std::strtoul((*at)[2].str().c_str(), nullptr, 0);
  }
  return found;
}

Names names_of(const Numbers& numbers) {
  Names names;
  for (const auto& [name, number] : numbers) names.insert(name);
  return names;
}

std::set<uint32_t> values_of(const auto& pairs) {
  std::set<uint32_t> values;
  for (const auto& [name, value] : pairs) values.insert(value);
  return values;
}

std::string in_csharp(std::string_view name) {
  std::string spelt;
  for (bool capital = true; const char c : name) {
    const bool separator = c == '_' || c == '-';
    if (!separator) spelt += capital ? static_cast<char>(std::toupper(c)) : c;
    capital = separator;
  }
  return spelt;
}

ReadChoices with(const Option& option, std::string_view text) {
  ReadChoices choices{.formats = {Format::kHtml}};  // which itself needs no words
  set_option(choices, option, text, FrontEnd::kHttp);
  return choices;
}

}  // namespace

TEST_CASE("ocrc.h has a field or a flag for each option, and no other") {
  constexpr const char* kHeader = "runtime/include/ocrc.h";
  Names fields = {"struct_size", "flags", "region_count"};
  std::set<uint32_t> flags;
  for (const Option& option : option_table()) {
    if (kOnlyInTheLibrary.contains(std::string(option.name))) continue;
    if (option.is<Option::Flag>()) {
      flags.insert(runtime_options(with(option, "true")).flags);
    } else if (option.name == "skip") {
      for (const NamedValue& stage : option.values) {
        if (stage.value == kSkipDocument) continue;
        flags.insert(runtime_options(with(option, stage.name)).flags);
      }
    } else {
      fields.insert(option.spelling(FrontEnd::kPython));
    }
  }
  CHECK(fields == names_of(found_in(part_of(kHeader, "typedef struct ocrc_read_options", "}"),
                                    R"(\n  \w[\w *]* (\w+);())")));
  CHECK(flags == values_of(found_in(part_of(kHeader, "#define OCRC_READ_", "typedef"),
                                    R"(#define (OCRC_READ_\w+) +(\w+))")));
  CHECK(values_of(find_option("order")->values) ==
        values_of(found_in(part_of(kHeader, "typedef enum ocrc_reading_order", "}"),
                           R"((OCRC_ORDER_\w+) = (\d+))")));
}

TEST_CASE("the runtime takes each number to the ends of its range, and no further") {
  const Scratch scratch;
  const ScopedVariable quick_lavapipe_compiles("GALLIVM_PERF", "nopt");
  const std::vector<uint8_t> plan =
      prepare_ocr_files(fetch_named_model("latin-mini"),
                        {.targets = {compiler::find_target("portable")}})
          .plan();
  const auto engine = Engine::from_memory(plan.data(), plan.size());
  const std::vector<uint8_t> white(size_t{32} * 32, 255);
  const auto refusal_of = [&](const ocrc_read_options& options) -> std::string {
    try {
      (void)engine.read(image(white.data(), white.size(), 32, 32, OCRC_PIXELS_GREY8), options);
      return "";
    } catch (const RuntimeError& error) {
      return error.what();
    }
  };
  for (const Option& option : option_table()) {
    if (!option.is<Option::Number>() || kOnlyInTheLibrary.contains(std::string(option.name)))
      continue;
    CAPTURE(option.name);
    for (const auto& [end, outwards] : {std::pair(option.least, -1e9F), {option.most, 1e9F}}) {
      const ReadChoices choices = with(option, std::format("{}", end));
      ocrc_read_options options = runtime_options(choices);
      CHECK(refusal_of(options).empty());
      const float beyond = std::nextafter(static_cast<float>(end), outwards);
      CHECK_THROWS_AS(with(option, std::format("{}", beyond)), UsageError);
      if (end == 0) continue;  // to the runtime, anything less stands for zero
      options.*option.runtime_number = beyond;
      CHECK(refusal_of(options).find(option.name) != std::string::npos);
    }
  }
}

TEST_CASE("C# has the options of the table, with their values") {
  constexpr const char* kFile = "bindings/csharp/Ocrc/ReadOptions.cs";
  Names properties;
  Numbers flags;
  for (const Option& option : option_table()) {
    if (kOnlyInTheLibrary.contains(std::string(option.name))) continue;
    const std::string name = in_csharp(option.spelling(FrontEnd::kPython));
    properties.insert(name);
    if (option.runtime_flag != 0) flags["Read" + name] = option.runtime_flag;
  }
  CHECK(properties == names_of(found_in(part_of(kFile, "record ReadOptions", "internal"),
                                        R"((\w+) \{ get; init; \}())")));
  CHECK(flags ==
        found_in(part_of("bindings/csharp/Ocrc/Native.cs", "ReadWords", ";"), R"((\w+) = (\w+))"));

  Numbers stages{{"None", 0}};
  for (const auto& [name, flag] : find_option("skip")->values) stages[in_csharp(name)] = flag;
  stages.erase("Document");  // the runtime builds none
  CHECK(stages == found_in(part_of(kFile, "enum Stages", "}"), R"((\w+) = (\w+))"));
  CHECK(found_in(part_of(kFile, "enum ReadingOrder", "\n"), R"((\w+)()(?:,| \}))").size() ==
        find_option("order")->values.size());
}

TEST_CASE("JavaScript has the options of the table, with their values and ranges") {
  constexpr const char* kFile = "bindings/javascript/options.js";
  const std::string rules = part_of(kFile, "const READ_RULES", "};");
  Names names = {"characters", "recognizeOnly"};
  for (const Option& option : option_table()) {
    if (kOnlyInTheLibrary.contains(std::string(option.name))) continue;
    std::string name = in_csharp(option.spelling(FrontEnd::kPython));
    name[0] = option.name[0];
    names.insert(name);
    if (!option.is<Option::Number>()) continue;
    CAPTURE(name);
    CHECK(rules.find(std::format("{}: between({}, {})", name, option.least, option.most)) !=
          std::string::npos);
  }
  CHECK(names == names_of(found_in(rules, R"((\w+):())")));

  for (const auto& [option, table] :
       {std::pair("skip", "const STAGES"), {"order", "const ORDERS"}}) {
    Numbers values;
    for (const auto& [name, value] : find_option(option)->values) values[std::string(name)] = value;
    values.erase("document");
    CHECK(values == found_in(part_of(kFile, table, "}"), R"re("([\w-]+)": (\w+))re"));
  }
}

}  // namespace ocrc::sdk
