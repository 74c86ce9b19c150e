#include "sdk/models/sha256.h"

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

std::string sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  std::string digits;
  for (const unsigned char byte : digest) digits += std::format("{:02x}", byte);
  return digits;
}

std::string file_sha256(const fs::path& file) {
  struct stat facts{};
  if (stat(file.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode)) return sha256(read_file(file));

  // Unlike the modification time, the change time cannot be set back.
  const std::string version =
      std::format("{} {}.{} ", facts.st_size, facts.st_ctim.tv_sec, facts.st_ctim.tv_nsec);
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

  // A file written just now could change again within one tick of the file system's clock.
  const bool settled = std::time(nullptr) > facts.st_ctim.tv_sec + 1;
  std::string digits = sha256(read_file(file));
  if (settled) {
    try {
      make_folder(record.parent_path());
      write_file(record, version + digits);
      keep_newest(record.parent_path(), ".sha256", kHashesKept);
    } catch (const Error&) {
      // Without a cache, the next start is only slower.
    }
  }
  return digits;
}

}  // namespace ocrc::sdk
