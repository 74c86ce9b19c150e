#include "sdk/options/table.h"

#include <algorithm>

namespace ocrc::sdk {
namespace {

constexpr const char* kOutput = "OUTPUT";
constexpr const char* kThresholds = "THRESHOLDS (by default, the plan's)";

constexpr auto kFormatNames = [] {
  std::array<NamedValue, std::size(kFormats)> names;
  std::ranges::transform(kFormats, names.begin(), [](const FormatFacts& facts) {
    return NamedValue{facts.name, static_cast<uint32_t>(facts.format)};
  });
  return names;
}();

constexpr NamedValue kOrders[] = {{"auto", OCRC_ORDER_AUTO},
                                  {"rows", OCRC_ORDER_ROWS},
                                  {"vertical-rtl", OCRC_ORDER_VERTICAL_RTL},
                                  {"vertical-ltr", OCRC_ORDER_VERTICAL_LTR}};

constexpr NamedValue kOcrModes[] = {{"auto", kOcrAuto}, {"always", kOcrAlways}};

constexpr NamedValue kStages[] = {
    {"find", OCRC_READ_NO_FINDING},
    {"stacks", OCRC_READ_NO_STACKS},
    {"curves", OCRC_READ_NO_CURVES},
    {"ink", OCRC_READ_NO_INK},
    {"small-print", OCRC_READ_NO_SMALL_PRINT},
    {"shape", OCRC_READ_NO_SHAPE},
    {"scripts", OCRC_READ_NO_SCRIPTS},
    {"turn", OCRC_READ_NO_TURNING},
    {"retry", OCRC_READ_NO_RETRY},
    {"order", OCRC_READ_NO_ORDER},
    {"document", kSkipDocument},
};

constexpr Option kOptions[] = {
    {.name = "dpi",
     .field = &ReadChoices::dpi,
     .help = "Render PDF pages at this resolution; by default a scan's own, else 200",
     .form = "N",
     .scope = Scope::kInputs,
     .least = 10,
     .most = 2400},
    {.name = "page",
     .field = &ReadChoices::page,
     .help = "The page to draw; by default the first",
     .scope = Scope::kDrawing,
     .least = 1,
     .most = INT32_MAX},
    {.name = "pages",
     .field = &ReadChoices::pages,
     .help = "Read only these pages of each file",
     .form = "RANGES",
     .example = "1-3,7,10-"},
    {.name = "format",
     .field = &ReadChoices::formats,
     .help = "What to write; for a file, by default what its extension says",
     .group = kOutput,
     .form = "NAME",
     .scope = Scope::kLines,
     .values = kFormatNames,
     .letter = 'f'},
    {.name = "words",
     .field = &ReadChoices::words,
     .help = "Give each line's words",
     .group = kOutput,
     .scope = Scope::kLines,
     .runtime_flag = OCRC_READ_WORDS},
    {.name = "characters",
     .field = &ReadChoices::characters,
     .help = "Give each word's characters too",
     .group = kOutput,
     .scope = Scope::kLines,
     .runtime_flag = OCRC_READ_WORDS},
    {.name = "figures",
     .field = &ReadChoices::figures,
     .help = "Keep Markdown's figures: in a folder beside its file, or else within it",
     .group = kOutput},
    {.name = "ocr",
     .field = &ReadChoices::ocr,
     .help = "auto uses a PDF's own text where it has any; always reads pixels alone",
     .form = "WHEN",
     .values = kOcrModes},
    {.name = "allow",
     .field = &ReadChoices::allow,
     .help = "Read only these characters, and spaces",
     .form = "CHARACTERS",
     .scope = Scope::kLines,
     .example = "0123456789"},
    {.name = "deny",
     .field = &ReadChoices::deny,
     .help = "Never read these characters",
     .form = "CHARACTERS",
     .scope = Scope::kLines,
     .example = "e"},
    {.name = "region",
     .field = &ReadChoices::regions,
     .help = "Read only this part of each page, in pixels; there may be several",
     .form = "LEFT,TOP,WIDTH,HEIGHT",
     .repeats = true,
     .example = "0,100,640,80",
     .keyword = "regions"},
    {.name = "order",
     .field = &ReadChoices::order,
     .help = "auto follows columns and tables; rows goes straight across",
     .form = "NAME",
     .values = kOrders},
    {.name = "skip",
     .field = &ReadChoices::skip,
     .help = "Switch off these stages of reading",
     .form = "STAGE[,STAGE]",
     .values = kStages,
     .repeats = true,
     .example = "retry"},
    {.name = "no_turning",
     .field = &ReadChoices::no_turning,
     .help = "Take every page to be upright",
     .runtime_flag = OCRC_READ_NO_TURNING},
    {.name = "detect_only",
     .field = &ReadChoices::detect_only,
     .help = "Find boxes, and read no text",
     .excludes = "allow,deny,words,characters",
     .runtime_flag = OCRC_READ_DETECT_ONLY},
    {.name = "recognize_only",
     .field = &ReadChoices::recognize_only,
     .help = "Read each picture as one line",
     .excludes = "detect_only,region"},
    {.name = "pixel_threshold",
     .field = &ReadChoices::pixel_threshold,
     .help = "A pixel is text above this probability",
     .group = kThresholds,
     .form = "P",
     .most = 1,
     .runtime_number = &ocrc_read_options::pixel_threshold},
    {.name = "box_threshold",
     .field = &ReadChoices::box_threshold,
     .help = "Keep a box whose mean probability reaches this",
     .group = kThresholds,
     .form = "P",
     .most = 1,
     .runtime_number = &ocrc_read_options::box_threshold},
    {.name = "line_threshold",
     .field = &ReadChoices::line_threshold,
     .help = "Keep a line whose score reaches this",
     .group = kThresholds,
     .form = "P",
     .most = 1,
     .runtime_number = &ocrc_read_options::line_threshold},
    {.name = "unclip_ratio",
     .field = &ReadChoices::unclip_ratio,
     .help = "How much each box grows",
     .group = kThresholds,
     .form = "R",
     .most = 16,
     .runtime_number = &ocrc_read_options::unclip_ratio},
    {.name = "squeeze",
     .field = &ReadChoices::squeeze,
     .help = "Read lines at this fraction of their width",
     .group = kThresholds,
     .form = "F",
     .scope = Scope::kLines,
     .least = 0.1,
     .most = 4,
     .runtime_number = &ocrc_read_options::squeeze},
};

}  // namespace

std::string Option::spelling(FrontEnd front_end) const {
  std::string spelt(front_end == FrontEnd::kPython && !keyword.empty() ? keyword : name);
  if (front_end != FrontEnd::kCommandLine) return spelt;
  std::ranges::replace(spelt, '_', '-');
  return "--" + spelt;
}

std::span<const Option> option_table() { return kOptions; }

const Option* find_option(std::string_view name) {
  const Option* found = std::ranges::find(kOptions, name, &Option::name);
  return found == std::end(kOptions) ? nullptr : found;
}

}  // namespace ocrc::sdk
