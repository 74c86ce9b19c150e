#include "compiler/import/external_data.h"

#include <algorithm>
#include <charconv>
#include <fstream>

#include "compiler/error.h"

namespace ocrc::compiler {
namespace {

namespace fs = std::filesystem;

bool is_inside(const fs::path& file, const fs::path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

uint64_t number(const std::map<std::string, std::string>& entries, const std::string& key,
                uint64_t otherwise) {
  if (!entries.contains(key)) return otherwise;
  const std::string& text = entries.at(key);
  uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc{} || end != text.data() + text.size()) {
    fail("its {}, \"{}\", is not a number of bytes.\n  Export the model again.", key, text);
  }
  return value;
}

}  // namespace

fs::path ExternalData::locate(const std::string& location) const {
  const auto refuse = [&] {
    fail(
        "its data is at \"{}\", which leads out of the model's folder.\n"
        "  Put the file itself beside the model, and save the model with that name for it.",
        location);
  };
  const fs::path relative = fs::path(location).lexically_normal();
  if (relative.empty() || relative.is_absolute() || *relative.begin() == "..") refuse();
  const fs::path file = model_.parent_path() / relative;
  std::error_code error;
  if (!fs::is_regular_file(file, error)) {
    fail("its data is in {}, which is missing.\n  Copy that file along with the model.",
         file.string());
  }
  // In a hub's cache both files are links, into one folder of blobs.
  const fs::path real = fs::canonical(file);
  if (!is_inside(real, fs::canonical(fs::absolute(model_).parent_path())) &&
      real.parent_path() != fs::weakly_canonical(model_).parent_path()) {
    refuse();
  }
  return file;
}

std::string ExternalData::read(const std::map<std::string, std::string>& entries, uint64_t size) {
  const fs::path file = locate(entries.contains("location") ? entries.at("location") : "");
  const uint64_t offset = number(entries, "offset", 0);
  if (number(entries, "length", size) != size) {
    fail("its length in {} does not match its shape.\n  Export the model again.", file.string());
  }
  if (const uint64_t whole = fs::file_size(file); offset > whole || size > whole - offset) {
    fail("{} ends before its data does.\n  Download or export the model again.", file.string());
  }
  std::string bytes(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(offset));
  if (!stream.read(bytes.data(), static_cast<std::streamsize>(size))) {
    fail("{} cannot be read.\n  Check its permissions.", file.string());
  }
  files_.insert(file);
  return bytes;
}

}  // namespace ocrc::compiler
