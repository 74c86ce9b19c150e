#include "sdk/inputs/jpeg.h"

#include <allheaders.h>
#include <jpeglib.h>
// After jpeglib.h, whose settings it reads.
#include <jerror.h>

#include <array>
#include <csetjmp>

namespace ocrc::sdk {
namespace {

constexpr uint32_t kBlock = 2 * DCTSIZE;  // the pixels, each way, that share one block of chroma

// libjpeg leaves by longjmp, so the methods that call it hold nothing with a destructor.
class JpegReader {
 public:
  JpegReader() {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = give_up;
    errors_.emit_message = weigh_message;
  }
  JpegReader(const JpegReader&) = delete;
  JpegReader& operator=(const JpegReader&) = delete;
  ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

  const jpeg_decompress_struct& header() const { return jpeg_; }

  bool read_header(std::string_view content) {
    if (setjmp(way_out_) != 0) return false;
    jpeg_create_decompress(&jpeg_);
    jpeg_mem_src(&jpeg_, reinterpret_cast<const uint8_t*>(content.data()), content.size());
    return jpeg_read_header(&jpeg_, TRUE) == JPEG_HEADER_OK;
  }

  bool read_pixels(uint8_t* top, size_t stride, J_COLOR_SPACE space) {
    if (setjmp(way_out_) != 0) return false;
    jpeg_.out_color_space = space;
    jpeg_start_decompress(&jpeg_);
    while (jpeg_.output_scanline < jpeg_.output_height) {
      uint8_t* row = top + jpeg_.output_scanline * stride;
      jpeg_read_scanlines(&jpeg_, &row, 1);
    }
    return true;
  }

  // Chroma at half the width and height, as most cameras and scanners store it.
  bool is_yuv_420() const {
    const auto samples = [&](int component, int factor) {
      return jpeg_.comp_info[component].h_samp_factor == factor &&
             jpeg_.comp_info[component].v_samp_factor == factor;
    };
    return jpeg_.jpeg_color_space == JCS_YCbCr && samples(0, 2) && samples(1, 1) && samples(2, 1);
  }

  // Each plane must have room for whole blocks.
  bool read_planes(const std::array<uint8_t*, 3>& planes, size_t stride) {
    if (setjmp(way_out_) != 0) return false;
    jpeg_.raw_data_out = TRUE;
    jpeg_start_decompress(&jpeg_);
    while (jpeg_.output_scanline < jpeg_.output_height) {
      uint8_t* rows[3][kBlock];
      for (size_t y = 0; y < kBlock; ++y) {
        rows[0][y] = planes[0] + (jpeg_.output_scanline + y) * stride;
        for (const int i : {1, 2})
          rows[i][y / 2] = planes[i] + (jpeg_.output_scanline + y) / 2 * (stride / 2);
      }
      uint8_t** tables[] = {rows[0], rows[1], rows[2]};
      jpeg_read_raw_data(&jpeg_, tables, kBlock);
    }
    return true;
  }

 private:
  static JpegReader& self(j_common_ptr jpeg) {
    return *static_cast<JpegReader*>(jpeg->client_data);
  }
  static void give_up(j_common_ptr jpeg) { std::longjmp(self(jpeg).way_out_, 1); }

  static void weigh_message(j_common_ptr jpeg, int /*level*/) {
    switch (jpeg->err->msg_code) {
      case JWRN_JPEG_EOF:  // a baseline file that lacks more than its end mark warns again
        if (self(jpeg).jpeg_.progressive_mode || self(jpeg).jpeg_.arith_code) give_up(jpeg);
        break;
      case JWRN_ARITH_BAD_CODE:
      case JWRN_HIT_MARKER:
      case JWRN_HUFF_BAD_CODE:
      case JWRN_MUST_RESYNC:
        give_up(jpeg);
        break;
      default:
        break;
    }
  }

  jpeg_decompress_struct jpeg_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf way_out_{};
};

// Adobe's programs, and all that write their marker, store 255 for no ink.
void inks_to_rgb(Pix* pix, bool inverted) {
  const auto light = [&](uint8_t sample) { return inverted ? sample : 255 - sample; };
  for (int y = 0; y < pixGetHeight(pix); ++y) {
    for (uint8_t *pixel = row_bytes(pix, y), *end = row_bytes(pix, y + 1); pixel < end;
         pixel += 4) {
      for (int i = 0; i < 3; ++i) pixel[i] = light(pixel[i]) * light(pixel[3]) / 255;
    }
  }
}

std::optional<PlainPixels> decode_planes(JpegReader& reader) {
  const auto in_blocks = [](uint32_t size) { return (size + kBlock - 1) / kBlock * kBlock; };
  const uint32_t width = reader.header().image_width;
  const uint32_t height = reader.header().image_height;
  const uint32_t stride = in_blocks(width);
  PlainPixels pixels(width, in_blocks(height) * 3 / 2, OCRC_PIXELS_I420, stride);
  const size_t chroma_size = size_t{stride} * in_blocks(height) / 4;
  uint8_t* const u = pixels.row(in_blocks(height));
  uint8_t* const v = u + chroma_size;
  if (!reader.read_planes({pixels.row(0), u, v}, stride)) return std::nullopt;
  pixels.image.height = height;
  pixels.image.chroma[0] = {u, chroma_size, stride / 2, 0};
  pixels.image.chroma[1] = {v, chroma_size, stride / 2, 0};
  return pixels;
}

}  // namespace

std::pair<int64_t, int64_t> jpeg_size(std::string_view content) {
  JpegReader reader;
  if (!reader.read_header(content)) return {};
  return {reader.header().image_width, reader.header().image_height};
}

PixPointer decode_jpeg(std::string_view content) {
  JpegReader reader;
  if (!reader.read_header(content)) return nullptr;
  const jpeg_decompress_struct& header = reader.header();
  const J_COLOR_SPACE space =
      header.out_color_space == JCS_RGB ? JCS_EXT_RGBX : header.out_color_space;
  if (space == JCS_UNKNOWN) return nullptr;
  PixPointer pix =
      own(pixCreate(static_cast<int>(header.image_width), static_cast<int>(header.image_height),
                    space == JCS_GRAYSCALE ? 8 : 32));
  if (!reader.read_pixels(row_bytes(pix.get(), 0), size_t{4} * pixGetWpl(pix.get()), space))
    return nullptr;
  if (space == JCS_CMYK) inks_to_rgb(pix.get(), header.saw_Adobe_marker != 0);
  pixEndianByteSwap(pix.get());
  return pix;
}

std::optional<PlainPixels> decode_plain_jpeg(std::string_view content) {
  JpegReader reader;
  if (!reader.read_header(content)) return std::nullopt;
  if (reader.is_yuv_420()) return decode_planes(reader);
  const jpeg_decompress_struct& header = reader.header();
  const bool grey = header.out_color_space == JCS_GRAYSCALE;
  if (!grey && header.out_color_space != JCS_RGB) return std::nullopt;
  const size_t stride = size_t{header.image_width} * (grey ? 1 : 4);
  PlainPixels pixels(header.image_width, header.image_height,
                     grey ? OCRC_PIXELS_GREY8 : OCRC_PIXELS_RGBA8, stride);
  if (!reader.read_pixels(pixels.row(0), stride, grey ? JCS_GRAYSCALE : JCS_EXT_RGBA)) {
    return std::nullopt;
  }
  return pixels;
}

}  // namespace ocrc::sdk
