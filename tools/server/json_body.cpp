#include "tools/server/json_body.h"

#include <openssl/evp.h>

#include <memory>

#include "tools/support/json.h"

namespace ocrc::tools {
namespace {

// The parser holds each string twice more, and then the tree holds it.
constexpr size_t kCopiesInParser = 3;

[[noreturn]] void refuse_shape() {
  refuse(kBadRequest, R"(the JSON body has the wrong shape. Send {{"image": "BASE64"}}.)");
}

Json parse(const std::string& text, size_t most_values) {
  size_t values = 0;
  const auto limit = [&](int depth, Json::parse_event_t event, const Json& /*parsed*/) {
    using enum Json::parse_event_t;
    if ((event == object_start && depth != 0) || (event == array_start && depth != 1)) {
      refuse_shape();
    }
    if ((event == value || event == array_start) && ++values > most_values) {
      refuse(kTooLarge, "the JSON body has more than {} values. Send it in parts.", most_values);
    }
    return true;
  };
  try {
    return Json::parse(text, limit);
  } catch (const Json::parse_error& error) {
    refuse(kBadRequest,
           "the body is not valid JSON, at byte {}. Send a picture's own bytes with another "
           "Content-Type.",
           error.byte);
  } catch (const Json::out_of_range&) {
    refuse(kBadRequest, "the JSON body has a number that is out of range.");
  }
}

std::string from_base64(std::string_view text) {
  if (text.starts_with("data:")) text.remove_prefix(text.find(',') + 1);
  const std::unique_ptr<EVP_ENCODE_CTX, decltype(&EVP_ENCODE_CTX_free)> decoder(
      EVP_ENCODE_CTX_new(), EVP_ENCODE_CTX_free);
  if (!decoder) throw std::bad_alloc();
  std::string bytes(text.size() / 4 * 3 + 3, '\0');
  auto* out = reinterpret_cast<unsigned char*>(bytes.data());
  int size = 0;
  int rest = 0;
  EVP_DecodeInit(decoder.get());
  // OpenSSL would take a dash for the end of the data.
  if (text.find('-') != std::string_view::npos ||
      EVP_DecodeUpdate(decoder.get(), out, &size,
                       reinterpret_cast<const unsigned char*>(text.data()),
                       static_cast<int>(text.size())) < 0 ||
      EVP_DecodeFinal(decoder.get(), out + size, &rest) < 0) {
    refuse(kBadRequest, "`image` is not base64. Use the standard alphabet, with padding.");
  }
  bytes.resize(size + rest);
  return bytes;
}

void add_value(const std::string& key, const Json& value, Order& order) {
  if (key == "image") {
    if (!value.is_string()) refuse_shape();
    order.uploads.push_back({.content = from_base64(value.get_ref<const std::string&>())});
  } else if (!value.is_null()) {
    hold_bytes(order.memory, key.size());  // an array repeats it
    order.parameters.push_back({key, value.is_string() ? value.get<std::string>() : value.dump()});
  }
}

}  // namespace

void add_json_body(std::string text, size_t most_values, Order& order) {
  const size_t parser_bytes = kCopiesInParser * text.size();
  hold_bytes(order.memory, parser_bytes);
  const Json body = parse(text, most_values);
  std::string().swap(text);
  if (!body.is_object()) refuse_shape();
  for (const auto& [key, value] : body.items()) {
    // A lone value is a range of one.
    for (const Json& one : value) add_value(key, one, order);
  }
  order.memory.shrink(parser_bytes);
}

}  // namespace ocrc::tools
