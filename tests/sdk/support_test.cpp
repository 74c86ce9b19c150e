#include <catch2/catch_test_macros.hpp>
#include <chrono>
#include <fstream>
#include <thread>

#include "sdk/models/sha256.h"
#include "sdk/support/cache.h"
#include "tests/sdk/scratch.h"

namespace ocrc::sdk {

namespace fs = std::filesystem;

TEST_CASE("a file that is never committed leaves the old one, and nothing else") {
  const Scratch scratch;
  const fs::path file = scratch.write("file", "old");
  AtomicFile(file).append("new");
  CHECK(read_file(file) == "old");
  CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 1);
}

TEST_CASE("writing through a symbolic link keeps the link") {
  const Scratch scratch;
  const fs::path file = scratch.write("file", "old");
  fs::create_symlink(file, scratch.path() / "link");
  CHECK(fs::is_symlink(scratch.write("link", "new")));
  CHECK(read_file(file) == "new");
}

TEST_CASE("a remembered hash is dropped when the file changes, even with its size and time kept") {
  const Scratch scratch;
  const fs::path file = scratch.write("file", "abc");
  const fs::file_time_type written = fs::last_write_time(file);
  std::this_thread::sleep_for(std::chrono::milliseconds(2100));  // a new file is not remembered
  CHECK(file_sha256(file) == "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  CHECK_FALSE(fs::is_empty(cache_folder() / "hashes"));
  CHECK(file_sha256(file) == sha256("abc"));

  const fs::path record = *fs::directory_iterator(cache_folder() / "hashes");
  fs::rename(record, scratch.path() / "record");
  fs::create_directory(record);  // unreadable, even for root
  CHECK(file_sha256(file) == sha256("abc"));
  fs::remove(record);
  fs::rename(scratch.path() / "record", record);

  std::ofstream(file) << "xyz";
  fs::last_write_time(file, written);
  CHECK(file_sha256(file) == sha256("xyz"));
}

}  // namespace ocrc::sdk
