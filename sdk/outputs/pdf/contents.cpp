#include "sdk/outputs/pdf/contents.h"

#include <charconv>
#include <qpdf/Pl_Function.hh>
#include <qpdf/Pl_QPDFTokenizer.hh>
#include <stdexcept>

namespace ocrc::sdk {
namespace {

constexpr size_t kMaxDecodedBytes = 128 << 20;
constexpr size_t kMaxOperands = 8;  // those of interest have fewer; arrays may have any number

class Splitter : public Object::TokenFilter {
 public:
  explicit Splitter(const std::function<void(Operation&)>& visit) : visit_(visit) {}

  void handleToken(const QPDFTokenizer::Token& token) override {
    operation_.source += token.getRawValue();
    const auto type = token.getType();
    if (type == QPDFTokenizer::tt_word) {
      operation_.name = token.getValue();
      give();
    } else if (type != QPDFTokenizer::tt_space && type != QPDFTokenizer::tt_comment &&
               operation_.operands.size() < kMaxOperands) {
      operation_.operands.push_back(token);
    }
  }

  void handleEOF() override { give(); }

 private:
  void give() {
    visit_(operation_);
    operation_ = {};
  }

  const std::function<void(Operation&)>& visit_;
  Operation operation_;
};

}  // namespace

double Operation::number(size_t operand) const {
  if (operand >= operands.size()) return 0;
  std::string_view digits = operands[operand].getValue();
  if (digits.starts_with('+')) digits.remove_prefix(1);
  double value = 0;
  std::from_chars(digits.begin(), digits.end(), value);
  return value;
}

std::string Operation::resource() const { return operands.empty() ? "" : operands[0].getValue(); }

std::optional<std::string> decoded(const Object& streams) {
  std::string content;
  bool too_large = false;
  Pl_Function collect("content", nullptr, [&](const unsigned char* bytes, size_t size) {
    too_large = too_large || content.size() + size > kMaxDecodedBytes;
    if (too_large) throw std::runtime_error("too large");
    content.append(reinterpret_cast<const char*>(bytes), size);
  });
  for (Object stream : items(streams)) {
    if (!stream.isStream()) continue;
    if (!content.empty()) content += '\n';
    bool filtered = false;
    if (!stream.pipeStreamData(&collect, &filtered, 0, qpdf_dl_specialized, true) || !filtered ||
        too_large) {
      return std::nullopt;
    }
  }
  return content;
}

void for_each_operation(const std::string& content, const std::function<void(Operation&)>& visit) {
  Splitter splitter(visit);
  Pl_QPDFTokenizer tokenizer("content", &splitter);
  tokenizer.writeString(content);
  tokenizer.finish();
}

}  // namespace ocrc::sdk
