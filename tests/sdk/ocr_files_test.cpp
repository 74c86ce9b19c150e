#include "sdk/models/ocr_files.h"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>

#include "sdk/models/dictionary.h"
#include "tests/sdk/scratch.h"
#include "tests/sdk/test_models.h"

namespace ocrc::sdk {

TEST_CASE("spaces of both widths are dictionary entries, even at the ends") {
  const std::vector<std::string> entries{" ", "a", "\u3000"};
  CHECK(parse_dictionary("\xEF\xBB\xBF\r\n \r\na\r\n\u3000\r\n\r\n", "keys") == entries);
  CHECK(parse_dictionary(" \na\n\u3000", "keys") == entries);
  CHECK(parse_dictionary(" \t\na \t\n\u3000\t", "keys") == entries);
  CHECK_THROWS(parse_dictionary("\n\n", "keys"));
}

TEST_CASE("the configs beside the models give the settings and the dictionary") {
  const compiler::OcrSet set =
      load_ocr_set({.det = test_model("PP-OCRv6_small_det_onnx/inference.onnx"),
                    .rec = test_model("PP-OCRv6_small_rec_onnx/inference.onnx")});
  CHECK(set.box_threshold == 0.45F);
  CHECK(set.det.normalisation.bgr);
  CHECK(set.det.normalisation.deviation[2] == 0.225F);
  CHECK(set.rec.model.height == 48);
  CHECK(set.rec.dictionary.size() == 18708);
  CHECK(std::ranges::count(set.rec.dictionary, "\u3000") == 1);

  const compiler::OcrSet second = load_ocr_set(
      {.det = test_model("second_export/det.onnx"), .rec = test_model("second_export/rec.onnx")});
  CHECK((second.rec.dictionary == set.rec.dictionary));
}

TEST_CASE("in a folder that both share, REC's config is not taken for DET's") {
  const Scratch scratch;
  scratch.write("inference.yml", read_file(test_model("PP-OCRv6_tiny_rec_onnx/inference.yml")));
  scratch.write("det.onnx", read_file(test_model(kTinyDet)));
  scratch.write("rec.onnx", read_file(test_model(kTinyRec)));
  const compiler::OcrSet set =
      load_ocr_set({.det = scratch.path() / "det.onnx", .rec = scratch.path() / "rec.onnx"});
  CHECK(set.box_threshold == 0.6F);
  CHECK(set.rec.dictionary.size() == 6904);
}

TEST_CASE("a classifier's input shape tells its kind") {
  const auto classifier = [](const char* name) {
    return *load_ocr_set(
                {.det = test_model(kTinyDet), .rec = test_model(kTinyRec), .cls = test_model(name)})
                .cls;
  };
  const compiler::PictureModel older = classifier("older_cls/cls.onnx");
  CHECK((older.height == 48 && older.width == 192 && older.normalisation.bgr));
  CHECK(older.normalisation.mean[0] == 0.5F);
  const compiler::PictureModel newer =
      classifier("PP-LCNet_x0_25_textline_ori_onnx/inference.onnx");
  CHECK((newer.height == 80 && newer.width == 160 && !newer.normalisation.bgr));
  CHECK(newer.normalisation.mean[0] == 0.485F);
}

}  // namespace ocrc::sdk
