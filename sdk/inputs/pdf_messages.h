// What ocrc and its PDF worker say to each other over a socket. They are of one build, so values go
// as they lie in memory. Every request but kClose has one answer, which begins with a PdfFault.
#pragma once

#include <cstring>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sdk/inputs/typed_page.h"

namespace ocrc::sdk {

constexpr int kWorkerSocket = 3;  // the worker's descriptor for it

enum class PdfStep : uint8_t {
  kOpen,     // comes with the file's descriptor; gives a PdfFacts
  kClose,    //
  kMeasure,  // gives a ParsedPage with only the size
  kShow,     // gives a ParsedPage, for all that a viewer shows
  kRead,     // gives a ParsedPage, for the page's own text and for pixels of the rest
  kDraw,     // comes with memory for the last page's pixels, at four bytes each; gives a PdfPixels
};

struct PdfRequest {
  PdfStep step;
  int page = 0;
  double dpi = 0;  // 0: what suits the page
};

// All but kNone are followed by a message.
enum class PdfFault : uint8_t { kNone, kDamaged, kTooLarge, kBrokenInstallation };

struct PdfFacts {
  int page_count;
  bool index_is_intact;
};

struct PdfPixels {
  int bytes_each;  // 1 for grey; 4 for red, green, blue and one unused; 0 if there is nothing to
                   // read
};

enum class ScanEncoding : uint8_t { kNone, kJpeg, kFlate, kPngRows, kFax };

// A page's only picture, if it is stored in a way that ocrc decodes itself.
struct ScanFacts {
  ScanEncoding encoding = ScanEncoding::kNone;
  int width = 0;
  int height = 0;
  int channels = 1;
  int bits = 8;
  bool is_inverted = false;  // zero is white
  // If nothing else is to be drawn, and its pixels are the page's: how it lies, as in EXIF. Else 0.
  int orientation = 0;
  int left = 0;
  int top = 0;
};

struct PageSize {
  int width;  // in pixels
  int height;
  double inches_across;
  double inches_down;
  bool is_reduced;  // to fit the pixel limit
};

struct ParsedPage {
  PageSize size{};
  bool needs_pixels = false;
  ScanFacts scan;
  std::string scan_stream;
  TypedPage typed;

  void fields(auto& visit) {
    visit(size, needs_pixels, scan, scan_stream, typed.text, typed.characters, typed.lines,
          typed.rules, typed.pictures, typed.charts, typed.unread);
  }
};

class Packer {
 public:
  void operator()(auto&... values) { (put(values), ...); }
  std::string bytes() && { return std::move(bytes_); }

 private:
  template <typename Value>
  void put(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof(value));
    } else if constexpr (requires { value.data(); }) {
      const size_t count = value.size();
      put(count);
      bytes_.append(reinterpret_cast<const char*>(value.data()), count * sizeof(value[0]));
    } else {
      value.fields(*this);
    }
  }

  std::string bytes_;
};

class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : rest_(bytes) {}
  void operator()(auto&... values) { (take(values), ...); }

 private:
  template <typename Value>
  void take(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      copy_to(&value, sizeof(value));
    } else if constexpr (requires { value.data(); }) {
      size_t count = 0;
      take(count);
      value.resize(std::min(count, rest_.size() / sizeof(value[0]) + 1));
      copy_to(value.data(), value.size() * sizeof(value[0]));
    } else {
      value.fields(*this);
    }
  }

  void copy_to(void* place, size_t size) {
    if (size > rest_.size()) throw std::length_error("the PDF worker's answer is cut short.");
    rest_.remove_prefix(rest_.copy(static_cast<char*>(place), size));
  }

  std::string_view rest_;
};

}  // namespace ocrc::sdk
