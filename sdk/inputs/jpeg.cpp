#include "sdk/inputs/jpeg.h"

#include <allheaders.h>
#include <jpeglib.h>
// After jpeglib.h, whose settings it reads.
#include <jerror.h>

#include <turbojpeg.h>

#include <algorithm>
#include <array>
#include <csetjmp>

namespace ocrc::sdk {
namespace {

constexpr size_t kBandRows = size_t{2} * DCTSIZE;  // of a file with colour at half size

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

  // The planes have whole bands of rows. Those of colour have half the stride.
  bool read_planes(const std::array<uint8_t*, 3>& tops, size_t stride) {
    if (setjmp(way_out_) != 0) return false;
    jpeg_.raw_data_out = TRUE;
    jpeg_start_decompress(&jpeg_);
    JSAMPROW rows[3][kBandRows];
    JSAMPARRAY planes[] = {rows[0], rows[1], rows[2]};
    while (jpeg_.output_scanline < jpeg_.output_height) {
      for (size_t plane = 0; plane < 3; ++plane) {
        const size_t step = plane == 0 ? 1 : 2;
        for (size_t y = 0; y < kBandRows / step; ++y) {
          rows[plane][y] = tops[plane] + (jpeg_.output_scanline / step + y) * (stride / step);
        }
      }
      jpeg_read_raw_data(&jpeg_, planes, kBandRows);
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

bool has_colour_at_half_size(const jpeg_decompress_struct& header) {
  const auto samples = [&](int plane, int factor) {
    return header.comp_info[plane].h_samp_factor == factor &&
           header.comp_info[plane].v_samp_factor == factor;
  };
  return header.jpeg_color_space == JCS_YCbCr && samples(0, 2) && samples(1, 1) && samples(2, 1);
}

bool is_neutral(const ocrc_plane& plane, const ocrc_image& image) {
  for (size_t y = 0; 2 * y < image.height; ++y) {
    uint8_t differences = 0;
    const uint8_t* row = plane.bytes + y * plane.stride;
    for (size_t x = 0; x < (image.width + 1) / 2; ++x) differences |= row[x] ^ CENTERJSAMPLE;
    if (differences != 0) return false;
  }
  return true;
}

std::optional<PlainPixels> decode_planes(JpegReader& reader) {
  const auto padded = [](size_t side) { return (side + kBandRows - 1) / kBandRows * kBandRows; };
  const uint32_t width = reader.header().image_width;
  const uint32_t height = reader.header().image_height;
  const size_t stride = padded(width);
  const size_t quarter = stride * padded(height) / 4;
  PlainPixels pixels(width, height, OCRC_PIXELS_GREY8, stride, 6 * quarter);
  const std::array tops = {pixels.row(0), pixels.row(0) + 4 * quarter, pixels.row(0) + 5 * quarter};
  if (!reader.read_planes(tops, stride)) return std::nullopt;
  const ocrc_plane u{tops[1], quarter, static_cast<uint32_t>(stride / 2)};
  const ocrc_plane v{tops[2], quarter, u.stride};
  if (!is_neutral(u, pixels.image) || !is_neutral(v, pixels.image)) {
    pixels.image.format = OCRC_PIXELS_I420;
    pixels.image.chroma[0] = u;
    pixels.image.chroma[1] = v;
  }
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
  const jpeg_decompress_struct& header = reader.header();
  if (has_colour_at_half_size(header)) return decode_planes(reader);
  const bool grey = header.out_color_space == JCS_GRAYSCALE;
  if (!grey && header.out_color_space != JCS_RGB) return std::nullopt;
  const size_t stride = size_t{header.image_width} * (grey ? 1 : 4);
  PlainPixels pixels(header.image_width, header.image_height,
                     grey ? OCRC_PIXELS_GREY8 : OCRC_PIXELS_RGBA8, stride,
                     stride * header.image_height);
  if (!reader.read_pixels(pixels.row(0), stride, grey ? JCS_GRAYSCALE : JCS_EXT_RGBA)) {
    return std::nullopt;
  }
  return pixels;
}

PlainPixels planes_to_rgba(const ocrc_image& planes) {
  const size_t stride = size_t{4} * planes.width;
  PlainPixels pixels(planes.width, planes.height, OCRC_PIXELS_RGBA8, stride,
                     stride * planes.height);
  const uint8_t* tops[] = {planes.pixels, planes.chroma[0].bytes, planes.chroma[1].bytes};
  const int strides[] = {static_cast<int>(planes.stride), static_cast<int>(planes.chroma[0].stride),
                         static_cast<int>(planes.chroma[1].stride)};
  const std::unique_ptr<void, decltype(&tj3Destroy)> jpeg(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  if (!jpeg || tj3Set(jpeg.get(), TJPARAM_SUBSAMP, TJSAMP_420) != 0 ||
      tj3DecodeYUVPlanes8(jpeg.get(), tops, strides, pixels.row(0), static_cast<int>(planes.width),
                          0, static_cast<int>(planes.height), TJPF_RGBA) != 0) {
    throw std::bad_alloc();
  }
  return pixels;
}

}  // namespace ocrc::sdk
