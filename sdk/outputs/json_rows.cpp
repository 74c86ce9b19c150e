// A JSON object for each page, on one row. The runtime writes it.
#include "sdk/engine/handles.h"
#include "sdk/outputs/text_document.h"

namespace ocrc::sdk {

TextDocument json_rows(JsonDetail detail) {
  const uint32_t flags = (detail.words ? OCRC_JSON_WORDS : 0) |
                         (detail.characters ? OCRC_JSON_CHARACTERS : 0) |
                         (detail.regions ? OCRC_JSON_REGIONS : 0);
  return {.page = [flags](const Page& page) {
    const ocrc_json_options options{.struct_size = sizeof(options),
                                    .flags = flags,
                                    .file = page.file.c_str(),
                                    .page = static_cast<uint32_t>(page.number),
                                    .crop = page.crop};
    const char* json = nullptr;
    size_t size = 0;
    check(ocrc_result_json(page.result, &options, &json, &size));
    std::string row;
    row.reserve(size + 1);
    row.append(json, size).push_back('\n');
    return row;
  }};
}

}  // namespace ocrc::sdk
