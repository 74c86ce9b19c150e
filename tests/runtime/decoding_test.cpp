// From REC's steps to a result's text, with dictionaries that the toy model lacks.
#include <cmath>

#include "runtime/ocr/text_lines.h"
#include "tests/runtime/harness.h"

namespace ocrc::runtime {
namespace {

class Decoder {
 public:
  explicit Decoder(const test::Texts& dictionary, const char* allow = nullptr) {
    builder_.Finish(fb::CreateOcrSettings(builder_, builder_.CreateVectorOfStrings(dictionary)));
    const auto& settings = *flatbuffers::GetRoot<fb::OcrSettings>(builder_.GetBufferPointer());
    REQUIRE(alphabet_.choose(*settings.characters(), allow, nullptr) == OCRC_OK);
  }

  // As a line whose steps are 10 pixels wide.
  const TextLines& decode(const std::vector<CtcStep>& steps, bool with_words = true) {
    Transcript transcript;
    Reading reading;
    const auto count = static_cast<float>(steps.size());
    REQUIRE(decode_ctc({steps.data(), steps.size()}, 1 / count, alphabet_, transcript, reading) ==
            OCRC_OK);
    const Quad box = Quad::around({5 * count, 10}, {10 * count, 0}, {0, 20});
    result_.clear();
    REQUIRE(result_.add({}, {nullptr, box, reading}, transcript, with_words) == OCRC_OK);
    result_.finish();
    return result_;
  }
  std::string text(const std::vector<CtcStep>& steps) {
    return decode(steps, false).lines()[0].text;
  }

 private:
  flatbuffers::FlatBufferBuilder builder_;
  Alphabet alphabet_;
  TextLines result_;
};

TEST_CASE("a stand-in is chosen by likeness, then by case") {
  enum Class : uint8_t { kOne = 1, kSmallL, kCapitalL, kSmallO, kDollar };
  Decoder decoder({"", "1", "l", "L", "o", "$", " "}, "1L");
  const auto seen = [](uint32_t index, float likeness_to_one) {
    return CtcStep{index, 0.9F, 0, kOne, std::log(likeness_to_one)};
  };
  CHECK(decoder.text({seen(kSmallL, 2e-3F)}) == "1");
  CHECK(decoder.text({seen(kSmallL, 5e-4F)}) == "L");
  CHECK(decoder.text({seen(kSmallO, 2e-5F)}) == "1");
  CHECK(decoder.text({seen(kSmallO, 5e-6F)}).empty());
  CHECK(decoder.text({seen(kDollar, 2e-3F)}) == "1");
  CHECK(decoder.text({seen(kDollar, 5e-4F)}).empty());
  // A character stays one over several steps, and two stay two though they become the same.
  CHECK(decoder.text({seen(kSmallO, 1e-9F), seen(kSmallO, 0.1F), seen(kSmallO, 0.1F)}) == "1");
  CHECK(decoder.text({seen(kSmallL, 0.1F), seen(kOne, 0.9F), seen(kBlankClass, 0.1F)}) == "11");
}

TEST_CASE("right-to-left words come in logical order, each with its own box") {
  Decoder decoder({"", "א", "ב", "ג", "2", "4", " "});
  std::vector<CtcStep> steps;
  for (const uint32_t index : {4, 5, 6, 3, 2, 1}) steps.push_back({index, 1, 0});
  CHECK(decoder.text(steps) == "אבג 24");

  const TextLines& result = decoder.decode(steps);
  const Span<const ocrc_span> words = result.words(0);
  const Span<const ocrc_span> characters = result.characters(0);
  REQUIRE(words.size() == 2);
  CHECK(test::Texts{words[0].text, words[1].text} == test::Texts{"אבג", "24"});
  CHECK(words[1].text_offset == 7);
  CHECK(words[1].box[1].x < words[0].box[0].x);
  CHECK(words[0].box[0].x == characters[2].box[0].x);
  CHECK(words[0].box[1].x == characters[0].box[1].x);
  CHECK(characters[3].box[0].x < characters[4].box[0].x);
}

}  // namespace
}  // namespace ocrc::runtime
