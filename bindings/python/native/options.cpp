// The table of options, as keywords.
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <format>

#include "bindings/python/native/bindings.h"
#include "sdk/options/read_options.h"
#include "sdk/support/messages.h"

namespace ocrc::python {
namespace {

using namespace nb::literals;
using sdk::Option;
using sdk::ReadChoices;
using Texts = std::vector<std::string>;

constexpr auto kHere = sdk::FrontEnd::kPython;

// The format is an argument of those functions that write.
bool is_keyword(const Option& option) {
  return option.scope != sdk::Scope::kDrawing && !option.is<Option::FormatName>();
}

std::string wanted_in_python(const Option& option) {
  if (option.is<Option::Flag>()) return "True or False";
  if (option.is<Option::Regions>()) return "a list of (left, top, width, height) in whole pixels";
  return sdk::wanted_by(option);
}

// Nothing if its type does not suit the option.
std::optional<Texts> texts_of(const Option& option, nb::handle value) {
  Texts texts;
  if (option.is<Option::Flag>()) {
    if (bool flag = false; nb::try_cast(value, flag)) return Texts{flag ? "true" : "false"};
  } else if (option.is<Option::Number>() || option.is<Option::Count>()) {
    if (value.is_none()) return texts;
    if (double number = 0; nb::try_cast(value, number)) return Texts{std::format("{}", number)};
  } else if (option.is<Option::Regions>()) {
    if (std::vector<std::array<uint32_t, 4>> regions; nb::try_cast(value, regions)) {
      for (const auto& [left, top, width, height] : regions) {
        texts.push_back(std::format("{},{},{},{}", left, top, width, height));
      }
      return texts;
    }
  } else if (std::string text; nb::try_cast(value, text)) {
    return Texts{text};
  } else if (option.is<Option::Pages>()) {
    if (value.is_none()) return texts;
    if (int page = 0; nb::try_cast(value, page)) return Texts{std::to_string(page)};
    if (std::vector<int> pages; nb::try_cast(value, pages)) {
      for (const int page : pages) texts.push_back(std::to_string(page));
      return Texts{sdk::join(texts, ",")};
    }
  } else if ((option.repeats || option.is<Option::FormatName>()) && nb::try_cast(value, texts)) {
    return texts;
  }
  return std::nullopt;
}

void set(ReadChoices& choices, std::string_view name, nb::handle value) {
  const Option& option = *sdk::find_option(name);
  const std::optional<Texts> texts = texts_of(option, value);
  if (!texts) {
    throw sdk::UsageError(std::format("{} cannot be {}: give {}", option.spelling(kHere),
                                      nb::repr(value).c_str(), wanted_in_python(option)));
  }
  for (const std::string& text : *texts) sdk::set_option(choices, option, text, kHere);
}

ReadChoices for_writing(ReadChoices choices, nb::handle format, const std::filesystem::path& file) {
  if (!format.is_none()) set(choices, "format", format);
  sdk::settle_format(choices, file, kHere);
  return choices;
}

const sdk::FormatFacts& format_of(const ReadChoices& choices) {
  return sdk::facts_of(choices.format());
}

nb::dict keywords() {
  nb::dict rows;
  for (const Option& option : sdk::option_table()) {
    if (!is_keyword(option)) continue;
    rows[option.spelling(kHere).c_str()] =
        nb::make_tuple(option.name, option.help, wanted_in_python(option));
  }
  return rows;
}

}  // namespace

void add_options(nb::module_& module) {
  nb::class_<ReadChoices>(module, "Choices")
      .def(nb::init<>())
      .def("set", set, "name"_a, "value"_a.none())
      .def("for_writing", for_writing, "format"_a.none(), "file"_a)
      .def_prop_ro("format", [](const ReadChoices& self) { return format_of(self).name; })
      .def_prop_ro("needs_words", [](const ReadChoices& self) { return format_of(self).words; })
      .def_prop_ro("needs_picture",
                   [](const ReadChoices& self) { return format_of(self).picture || self.figures; });
  module.attr("KEYWORDS") = keywords();
}

}  // namespace ocrc::python
