#include "runtime/base/file.h"

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace ocrc::runtime {
namespace {

constexpr size_t kMaxPath = 4096;

#ifdef _WIN32

struct WidePath {
  explicit WidePath(const char* path) {
    if (MultiByteToWideChar(CP_UTF8, 0, path, -1, text, static_cast<int>(kMaxPath)) == 0) {
      text[0] = L'\0';
    }
  }
  wchar_t text[kMaxPath];
};

Status file_error(const char* action, const char* path) {
  return fail(OCRC_FILE_ERROR, "cannot %s %s: Windows error %lu. Check the path and its access.",
              action, path, GetLastError());
}

Status map_file(const char* path, void*& address, size_t& size) {
  HANDLE file = CreateFileW(WidePath(path).text, GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE,
                            nullptr, OPEN_EXISTING, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (file == INVALID_HANDLE_VALUE) return file_error("read", path);
  LARGE_INTEGER length{};
  bool ok = GetFileSizeEx(file, &length) != 0;
  if (ok && length.QuadPart > 0) {
    HANDLE mapping = CreateFileMappingW(file, nullptr, PAGE_READONLY, 0, 0, nullptr);
    if (mapping != nullptr) {
      address = MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, 0);
      CloseHandle(mapping);
    }
    ok = address != nullptr;
    if (ok) size = static_cast<size_t>(length.QuadPart);
  }
  const Status status = ok ? OCRC_OK : file_error("read", path);
  CloseHandle(file);
  return status;
}

void unmap_file(void* address, size_t /*size*/) { UnmapViewOfFile(address); }
void make_folder(const char* path) { CreateDirectoryW(WidePath(path).text, nullptr); }
unsigned long process_id() { return GetCurrentProcessId(); }
void remove_file(const char* path) { DeleteFileW(WidePath(path).text); }

std::FILE* create_file(const char* path) {
  std::FILE* file = nullptr;
  return _wfopen_s(&file, WidePath(path).text, L"wb") == 0 ? file : nullptr;
}

bool rename_file(const char* from, const char* to) {
  return MoveFileExW(WidePath(from).text, WidePath(to).text, MOVEFILE_REPLACE_EXISTING) != 0;
}

#else

Status file_error(const char* action, const char* path) {
  const char* reason = std::strerror(errno);
  return fail(OCRC_FILE_ERROR, "cannot %s %s: %s. Check the path and its access.", action, path,
              reason);
}

Status map_descriptor(int file, const char* path, void*& address, size_t& size) {
  struct stat facts = {};
  if (fstat(file, &facts) != 0) return file_error("read", path);
  if (!S_ISREG(facts.st_mode)) {
    return fail(OCRC_FILE_ERROR, "cannot read %s: it is not a regular file. Check the path.", path);
  }
  if (facts.st_size == 0) return OCRC_OK;
  int flags = MAP_PRIVATE;
#ifdef MAP_POPULATE
  flags |= MAP_POPULATE;  // the checksum reads every page; one call is faster than their faults
#endif
  void* mapped = mmap(nullptr, static_cast<size_t>(facts.st_size), PROT_READ, flags, file, 0);
  if (mapped == MAP_FAILED) return file_error("read", path);
  address = mapped;
  size = static_cast<size_t>(facts.st_size);
  return OCRC_OK;
}

Status map_file(const char* path, void*& address, size_t& size) {
  const int file = ::open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return file_error("read", path);
  const Status status = map_descriptor(file, path, address, size);
  close(file);
  return status;
}

void unmap_file(void* address, size_t size) { munmap(address, size); }
void make_folder(const char* path) { mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO); }
unsigned long process_id() { return static_cast<unsigned long>(getpid()); }
void remove_file(const char* path) { unlink(path); }
std::FILE* create_file(const char* path) { return std::fopen(path, "wb"); }
bool rename_file(const char* from, const char* to) { return std::rename(from, to) == 0; }

#endif

// A folder that cannot be made shows when the file is created.
void make_folders_above(char* path) {
  for (char* at = path + 1; *at != '\0'; ++at) {
    const char separator = *at;
    if (separator != '/' && separator != '\\') continue;
    *at = '\0';
    make_folder(path);
    *at = separator;
  }
}

}  // namespace

MappedFile::~MappedFile() {
  if (address_ != nullptr) unmap_file(address_, size_);
}

Status MappedFile::open(const char* path) { return map_file(path, address_, size_); }

Status replace_file(const char* path, Span<const uint8_t> bytes) {
  // Containers that share a folder may share a process number too.
  const long long now = std::chrono::system_clock::now().time_since_epoch().count();
  char temporary[kMaxPath];
  const int length =
      std::snprintf(temporary, kMaxPath, "%s.%lu-%lld.part", path, process_id(), now);
  if (length < 0 || static_cast<size_t>(length) >= kMaxPath) {
    return fail(OCRC_FILE_ERROR, "cannot write %s: the path is too long.", path);
  }
  make_folders_above(temporary);
  std::FILE* file = create_file(temporary);
  if (file == nullptr) return file_error("write", path);
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
  if (std::fclose(file) == 0 && written && rename_file(temporary, path)) return OCRC_OK;
  const Status status = file_error("write", path);
  remove_file(temporary);
  return status;
}

}  // namespace ocrc::runtime
