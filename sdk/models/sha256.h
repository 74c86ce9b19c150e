// SHA-256, as 64 lower-case hexadecimal digits.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace ocrc::sdk {

class Sha256 {
 public:
  Sha256();
  void add(std::string_view bytes);
  std::string digits() const;  // once, at the end

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> state_;
};

std::string sha256(std::string_view bytes);
std::string sha256_of_content(const std::filesystem::path& file);

// Text that changes whenever a plain file does. Empty if that cannot be promised yet.
std::string settled_stamp(const std::filesystem::path& file);

// Remembered in the cache folder for as long as the file is unchanged, so that a warm start
// need not read tens of megabytes of models.
std::string file_sha256(const std::filesystem::path& file);

}  // namespace ocrc::sdk
