#include "tools/server/http/json_body.h"

#include <simdjson.h>
#include <simdutf.h>

namespace ocrc::tools {
namespace {

namespace json = simdjson::ondemand;

// The padded text, its strings and the decoded pictures.
constexpr size_t kCopiesInParser = 3;

[[noreturn]] void refuse_shape() {
  refuse(kBadRequest, R"(the JSON body has the wrong shape. Send {{"image": "BASE64"}}.)");
}

std::string from_base64(std::string_view text) {
  if (text.starts_with("data:")) text.remove_prefix(text.find(',') + 1);
  std::string bytes(simdutf::maximal_binary_length_from_base64(text.data(), text.size()), '\0');
  const simdutf::result decoded = simdutf::base64_to_binary(text.data(), text.size(), bytes.data());
  if (decoded.error != simdutf::SUCCESS) {
    refuse(kBadRequest, "`image` is not base64. Use the standard alphabet.");
  }
  bytes.resize(decoded.count);
  return bytes;
}

std::string_view text_of(json::value value) {
  switch (value.type()) {
    case json::json_type::string:
      return value.get_string();
    case json::json_type::boolean:
      return value.get_bool() ? "true" : "false";
    case json::json_type::number: {
      const std::string_view token = value.raw_json_token();
      return token.substr(0, token.find_first_of(" \t\r\n"));
    }
    default:
      refuse_shape();
  }
}

void add_values(json::object body, size_t most_values, Order& order) {
  size_t values = 0;
  const auto add = [&](std::string_view key, json::value value) {
    if (++values > most_values) {
      refuse(kTooLarge, "the JSON body has more than {} values. Send it in parts.", most_values);
    }
    if (key == "image") {
      order.uploads.push_back({.content = from_base64(value.get_string())});
    } else if (!value.is_null()) {
      hold_bytes(order.memory, key.size());  // an array repeats it
      order.parameters.push_back({std::string(key), std::string(text_of(value))});
    }
  };
  for (json::field field : body) {
    const std::string_view key = field.unescaped_key();
    if (field.value().type() == json::json_type::array) {
      for (json::value one : field.value().get_array()) add(key, one);
    } else {
      add(key, field.value());
    }
  }
}

}  // namespace

void add_json_body(std::string text, size_t most_values, Order& order) {
  const size_t parser_bytes = kCopiesInParser * text.size();
  hold_bytes(order.memory, parser_bytes);
  try {
    json::parser parser;
    json::document body = parser.iterate(simdjson::pad(text));
    add_values(body.get_object(), most_values, order);
    if (!body.at_end()) throw simdjson::simdjson_error(simdjson::TRAILING_CONTENT);
  } catch (const simdjson::simdjson_error& error) {
    if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
    if (error.error() == simdjson::INCORRECT_TYPE) refuse_shape();
    refuse(kBadRequest,
           "the body is not valid JSON. Send a picture's own bytes with another Content-Type.");
  }
  order.memory.shrink(parser_bytes);
}

}  // namespace ocrc::tools
