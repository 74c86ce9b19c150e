#include "sdk/inputs/png.h"

#include <allheaders.h>
#include <png.h>

#include <csetjmp>

namespace ocrc::sdk {
namespace {

// libpng leaves by longjmp, so the method that calls it holds nothing with a destructor.
class PngReader {
 public:
  explicit PngReader(std::string_view content) : rest_(content) {}
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  PixPointer read() {
    if (info_ == nullptr) throw std::bad_alloc();
    if (setjmp(png_jmpbuf(png_)) != 0) return nullptr;
    png_set_read_fn(png_, &rest_, take_bytes);
    png_read_info(png_, info_);
    prepare_pixels();
    for (int passes = start_rows(); passes > 0; --passes) {
      for (int y = 0; y < pixGetHeight(pix_.get()); ++y) {
        png_read_row(png_, row_bytes(pix_.get(), y), nullptr);
      }
    }
    pixEndianByteSwap(pix_.get());
    return std::move(pix_);
  }

 private:
  static void give_up(png_structp png, png_const_charp /*message*/) { png_longjmp(png, 1); }
  static void ignore(png_structp /*png*/, png_const_charp /*message*/) {}

  static void take_bytes(png_structp png, png_bytep bytes, size_t wanted) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
    if (rest.size() < wanted) png_longjmp(png, 1);
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(bytes), wanted));
  }

  void prepare_pixels() {
    const int type = png_get_color_type(png_, info_);
    const bool has_alpha =
        (type & PNG_COLOR_MASK_ALPHA) != 0 || png_get_valid(png_, info_, PNG_INFO_tRNS) != 0;
    int depth = png_get_bit_depth(png_, info_) == 16 ? 16 : 8;
    png_set_expand(png_);
    if (has_alpha || type != PNG_COLOR_TYPE_GRAY) {
      depth = 32;
      png_set_scale_16(png_);
      png_set_gray_to_rgb(png_);
      png_set_filler(png_, 0xFF, PNG_FILLER_AFTER);
    }
    pix_ = own(pixCreate(static_cast<int>(png_get_image_width(png_, info_)),
                         static_cast<int>(png_get_image_height(png_, info_)), depth));
    if (has_alpha) pixSetSpp(pix_.get(), 4);
  }

  // Returns how many times each row is to be read.
  int start_rows() {
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    return passes;
  }

  std::string_view rest_;
  png_structp png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, give_up, ignore);
  png_infop info_ = png_create_info_struct(png_);
  PixPointer pix_;
};

}  // namespace

PixPointer decode_png(std::string_view content) { return PngReader(content).read(); }

}  // namespace ocrc::sdk
