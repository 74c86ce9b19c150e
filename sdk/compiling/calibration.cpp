#include "sdk/compiling/calibration.h"

#include <algorithm>
#include <set>

#include "sdk/inputs/folders.h"
#include "sdk/inputs/interleaved.h"
#include "sdk/inputs/npy.h"
#include "sdk/inputs/picture.h"
#include "sdk/models/sha256.h"
#include "sdk/support/files.h"
#include "sdk/support/text.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

namespace {

compiler::RgbPicture as_rgb(const ocrc_image& image) {
  compiler::RgbPicture rgb{.width = static_cast<int>(image.width),
                           .height = static_cast<int>(image.height)};
  const bool grey = image.format == OCRC_PIXELS_GREY8;
  for (size_t y = 0; y < image.height; ++y) {
    const uint8_t* row = image.pixels + y * image.stride;
    for (size_t x = 0; x < image.width; ++x) {
      for (size_t c = 0; c < 3; ++c) rgb.pixels.push_back(grey ? row[x] : row[4 * x + c]);
    }
  }
  return rgb;
}

std::set<fs::path> arrays_in(const fs::path& folder) {
  std::set<fs::path> files;
  if (!fs::is_directory(folder)) return folder.extension() == ".npy" ? std::set{folder} : files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.path().extension() == ".npy" && !entry.path().filename().string().starts_with("."))
      files.insert(entry.path());
  }
  return files;
}

// The only one, or else the longest whose name is in the file's.
std::string input_of(const fs::path& file, const std::vector<std::string>& inputs) {
  const auto match = [&](const std::string& name) {
    return file.stem().string().find(name) != std::string::npos ? name.size() : 0;
  };
  std::string best = std::ranges::max(inputs, {}, match);
  if (inputs.size() == 1 || match(best) != 0) return best;
  fail("{}: its name does not say which input it is for.\n  Put one of these in it: {}.",
       file.string(), join(inputs, ", "));
}

}  // namespace

compiler::Calibration load_calibration(const fs::path& folder,
                                       const std::vector<std::string>& inputs,
                                       Provenance& provenance) {
  compiler::Calibration calibration;
  std::set<std::string> hashes;  // the pictures' names and order do not change the ranges
  provenance.files.push_back(folder);
  for (const fs::path& file : inputs.empty() ? std::set<fs::path>{} : arrays_in(folder)) {
    Array array = read_npy(file);
    calibration.tensors.push_back({file.string(),
                                   input_of(file, inputs),
                                   {array.shape.begin(), array.shape.end()},
                                   std::move(array.values)});
    hashes.insert(sha256(read_file(file)));
    provenance.files.push_back(file);
  }
  if (calibration.tensors.empty()) {
    for (const Picture& picture : load_pictures({folder})) {
      calibration.pictures.push_back(as_rgb(Interleaved(picture.image()).image()));
      hashes.insert(sha256(as_chars(calibration.pictures.back().pixels)));
    }
    std::ranges::copy(expand_folders({folder}), std::back_inserter(provenance.files));
  }
  provenance.facts["calibration.sha256"] = sha256(join({hashes.begin(), hashes.end()}, "\n"));
  return calibration;
}

}  // namespace ocrc::sdk
