#include "sdk/models/sha256.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <sys/stat.h>

#include <array>
#include <ctime>

#include "sdk/support/cache.h"
#include "sdk/support/files.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

constexpr size_t kHashesKept = 500;

Sha256::Sha256() : state_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  if (!state_ || EVP_DigestInit_ex(state_.get(), EVP_sha256(), nullptr) != 1)
    throw std::bad_alloc();
}

void Sha256::add(std::string_view bytes) {
  EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size());
}

std::string Sha256::digits() const {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  EVP_DigestFinal_ex(state_.get(), digest.data(), nullptr);
  std::string digits;
  for (const unsigned char byte : digest) digits += std::format("{:02x}", byte);
  return digits;
}

std::string sha256(std::string_view bytes) {
  Sha256 hash;
  hash.add(bytes);
  return hash.digits();
}

std::string sha256_of_content(const fs::path& file) {
  Sha256 hash;
  read_in_pieces(file, [&](std::string_view piece) { hash.add(piece); });
  return hash.digits();
}

std::string settled_stamp(const fs::path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return "";
  // A file written just now could change again within one tick of the file system's clock.
  if (std::time(nullptr) <= facts.st_ctim.tv_sec + 1) return "";
  // Unlike the modification time, the change time cannot be set back. But not every disk has one.
  return std::format("{} {} {}.{} {}.{}", facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                     facts.st_ctim.tv_nsec, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
}

std::string file_sha256(const fs::path& file) {
  struct stat facts{};
  const std::string stamp = settled_stamp(file);
  if (stamp.empty() || stat(file.c_str(), &facts) != 0) return sha256_of_content(file);

  const std::string version = stamp + " ";
  const fs::path record =
      cache_folder() / "hashes" / std::format("{:x}-{:x}.sha256", facts.st_dev, facts.st_ino);
  try {
    const std::string known = read_file(record);
    if (known.starts_with(version) && known.size() == version.size() + 2 * SHA256_DIGEST_LENGTH) {
      return known.substr(version.size());
    }
  } catch (const Error&) {
    // There is no record yet, or none that may be read.
  }

  std::string digits = sha256_of_content(file);
  try {
    make_folder(record.parent_path());
    write_file(record, version + digits);
    keep_newest(record.parent_path(), ".sha256", kHashesKept);
  } catch (const Error&) {
    // Without a cache, the next start is only slower.
  }
  return digits;
}

}  // namespace ocrc::sdk
