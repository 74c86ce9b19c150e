// ONNX in, a Compilation that makes plans out. A fault in the input throws UserError (error.h).
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/targets/target.h"

namespace ocrc::compiler {

enum class Precision : uint8_t { kSafeFp16, kFp32 };

struct RgbPicture {
  int width = 0;
  int height = 0;
  std::vector<uint8_t> pixels;
};

struct SampleInput {
  std::string name;  // of its file
  std::string input;
  std::vector<int64_t> shape;
  std::vector<float> values;
};

// Real input to measure ranges on.
struct Calibration {
  std::vector<RgbPicture> pictures;
  std::vector<SampleInput> tensors{};  // for a plain network
};

struct CompileOptions {
  std::vector<Target> targets;  // one variant each, in this order
  bool fallback = true;         // end with a portable variant, and one for the CPU
  Precision precision = Precision::kSafeFp16;
  Calibration calibration;
  std::map<std::string, std::string> provenance;
  std::string dump_after;  // one of pass_names()
  std::function<void(const std::string& text)> dump;
};

// A model's input is (pixel / 255 - mean) / deviation, each in the model's channel order.
struct Normalisation {
  bool bgr = true;
  std::array<float, 3> mean{0.5F, 0.5F, 0.5F};
  std::array<float, 3> deviation{0.5F, 0.5F, 0.5F};
};

struct PictureModel {
  std::filesystem::path file;
  Normalisation normalisation;
  int height = 0;              // for REC and CLS, where the file leaves it open
  int width = 0;               // for CLS, likewise
  std::string_view content{};  // if not empty, it stands for the file's
};

struct Recogniser {
  PictureModel model;
  std::vector<std::string> dictionary;  // without the blank and the final space
  float squeeze = 1;
  // Whether its last class is the space. Where it is not known, its size tells; that is safe only
  // with a dictionary that came with it.
  std::optional<bool> space_class = true;
  std::string program = "rec";
};

// As Script in plan.fbs.
struct ScriptClass {
  static constexpr uint32_t kNoReader = UINT32_MAX;

  std::string code;
  std::string language;
  uint32_t reader = kNoReader;
  std::string twins;
};

struct OcrSet {
  PictureModel det;
  Recogniser rec;
  std::optional<PictureModel> cls;
  float pixel_threshold = 0.3F;
  float box_threshold = 0.6F;
  float unclip_ratio = 1.5F;
  // The classifier of scripts with its classes, and the recognisers that it chooses among.
  std::optional<PictureModel> script;
  std::vector<ScriptClass> scripts;
  std::vector<Recogniser> further_recs;
};

struct ModelSummary {
  std::map<std::string, std::string> metadata;
  std::vector<std::string> input_names;
  std::vector<std::vector<int64_t>> input_shapes;  // -1 for an open size
  std::vector<std::filesystem::path> data_files;   // external data
};

using InputShapes = std::map<std::string, std::vector<int64_t>>;

class Compilation;  // pipeline.h

Compilation prepare_network(const std::filesystem::path& file, const InputShapes& shapes,
                            const CompileOptions& options);
Compilation prepare_ocr(const OcrSet& set, const CompileOptions& options);

struct Expectation;  // plan/expectation.h

Expectation expect_of_network(const std::filesystem::path& file, const InputShapes& shapes);
// `role` is "det", "rec", "cls" or "script".
Expectation expect_of_ocr_network(std::string_view role, const PictureModel& model);

ModelSummary summarise_model(const std::filesystem::path& file, std::string_view content = {});
std::vector<std::string> pass_names();

}  // namespace ocrc::compiler
