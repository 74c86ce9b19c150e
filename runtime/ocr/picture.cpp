#include "runtime/ocr/picture.h"

#include <cinttypes>
#include <cstring>

namespace ocrc::runtime {
namespace {

template <typename Ours, typename Theirs>
constexpr bool same(Ours ours, Theirs theirs) {
  return static_cast<int>(ours) == static_cast<int>(theirs);
}

static_assert(same(fb::PixelFormat::Rgb8, OCRC_PIXELS_RGB8) &&
              same(fb::PixelFormat::Bgr8, OCRC_PIXELS_BGR8) &&
              same(fb::PixelFormat::Rgba8, OCRC_PIXELS_RGBA8) &&
              same(fb::PixelFormat::Bgra8, OCRC_PIXELS_BGRA8) &&
              same(fb::PixelFormat::Nv12, OCRC_PIXELS_NV12) &&
              same(fb::PixelFormat::Nv21, OCRC_PIXELS_NV21) &&
              same(fb::PixelFormat::I420, OCRC_PIXELS_I420) &&
              same(fb::YuvEncoding::Bt601Video, OCRC_YUV_BT601_VIDEO) &&
              same(fb::YuvEncoding::Bt709Full, OCRC_YUV_BT709_FULL) &&
              same(fb::YuvEncoding::Bt709Video, OCRC_YUV_BT709_VIDEO));

// The fields of ocrc_image that describe each plane, for messages.
constexpr struct {
  const char* prefix;
  const char* size;
} kFields[kMaxPlanes] = {
    {"", "pixels_size"}, {"chroma[0].", "chroma[0].size"}, {"chroma[1].", "chroma[1].size"}};

// A C caller's enum may hold anything.
template <typename Theirs, typename Ours>
Status to_enum(const Theirs& given, const char* name, const char* prefix, Ours& ours) {
  std::memcpy(&ours, &given, sizeof(ours));
  if (ours <= Ours::MAX) return OCRC_OK;
  return fail(OCRC_INVALID_ARGUMENT, "%s %u is unknown. Use an %s value.", name,
              static_cast<uint32_t>(ours), prefix);
}

// The stride of a chroma plane that follows another plane in one buffer.
uint64_t inherited_stride(const Picture& picture, uint32_t index) {
  const uint64_t before = picture.planes[index - 1].stride;
  return index == 1 && picture.format == fb::PixelFormat::I420 ? (before + 1) / 2 : before;
}

Status locate_planes(const ocrc_image& image, Picture& picture) {
  const ocrc_plane given[kMaxPlanes] = {
      {image.pixels, image.pixels_size, image.stride, 0}, image.chroma[0], image.chroma[1]};
  uint32_t buffer = 0;  // the last plane that had an address of its own
  uint64_t offset = 0;  // in that buffer
  for (uint32_t i = 0; i < plane_count(picture.format); ++i) {
    const PlaneShape shape = plane_shape(picture.format, i, image.width, image.height);
    const uint64_t pixel_stride =
        given[i].pixel_stride != 0 ? given[i].pixel_stride : shape.pixel_bytes;
    if (pixel_stride < shape.pixel_bytes) {
      return fail(OCRC_INVALID_ARGUMENT,
                  "the picture's %spixel_stride is 1, but U and V share this plane. Set it to 0, "
                  "or use OCRC_PIXELS_I420.",
                  kFields[i].prefix);
    }
    uint64_t default_stride = shape.width * pixel_stride;
    if (given[i].bytes != nullptr) {
      buffer = i;
      offset = 0;
    } else {
      default_stride = std::max(default_stride, inherited_stride(picture, i));
    }
    const uint64_t stride = given[i].stride != 0 ? given[i].stride : default_stride;
    const uint64_t row = (shape.width - 1) * pixel_stride + shape.pixel_bytes;
    if (stride < row || stride > UINT32_MAX) {
      return fail(OCRC_INVALID_ARGUMENT,
                  "the picture's %sstride is %u bytes, but a row takes %" PRIu64
                  ". Check its width and format.",
                  kFields[i].prefix, given[i].stride, row);
    }
    const uint64_t end = offset + stride * (shape.height - 1) + row;
    if (given[buffer].size < end) {
      return fail(OCRC_INVALID_ARGUMENT,
                  "plane %u of the picture ends at byte %" PRIu64
                  ", but %s is %zu. Check its size, strides and format.",
                  i, end, kFields[buffer].size, given[buffer].size);
    }
    picture.planes[i] = {shape, given[buffer].bytes + offset, static_cast<size_t>(stride),
                         static_cast<size_t>(pixel_stride)};
    offset += stride * shape.height;
  }
  return OCRC_OK;
}

// Android describes NV12 and NV21 as three planes. As two, they are copied by rows, not by bytes.
void merge_interleaved_chroma(Picture& picture) {
  Plane& u = picture.planes[1];
  const Plane& v = picture.planes[2];
  if (u.pixel_stride != 2 || v.pixel_stride != 2 || u.stride != v.stride) return;
  if (u.bytes + 1 != v.bytes && v.bytes + 1 != u.bytes) return;
  picture.format = u.bytes < v.bytes ? fb::PixelFormat::Nv12 : fb::PixelFormat::Nv21;
  u.bytes = std::min(u.bytes, v.bytes);
  u.pixel_bytes = 2;
}

}  // namespace

void Plane::copy_row(uint32_t x, uint32_t y, uint32_t step, uint32_t count, uint8_t* to) const {
  const uint8_t* from = at(x, y);
  const size_t size = pixel_bytes;
  const size_t jump = step * pixel_stride;
  if (jump == size) {
    std::memcpy(to, from, count * size);
    return;
  }
  for (size_t i = 0; i < count; ++i) {
    for (size_t byte = 0; byte < size; ++byte) *to++ = from[i * jump + byte];
  }
}

Picture Picture::part(ocrc_region& region) const {
  if (region.left >= width || region.top >= height) return {};
  const auto fit = [&](uint32_t& first, uint32_t& count, uint32_t size) {
    count = std::min(count, size - first) + first % block_side();
    first -= first % block_side();
  };
  fit(region.left, region.width, width);
  fit(region.top, region.height, height);
  Picture view = *this;
  view.width = region.width;
  view.height = region.height;
  for (uint32_t i = 0; i < plane_count(format); ++i) {
    view.planes[i] = {plane_shape(format, i, view.width, view.height),
                      planes[i].at(region.left / subsampling(i), region.top / subsampling(i)),
                      planes[i].stride, planes[i].pixel_stride};
  }
  return view;
}

Status to_picture(const ocrc_image& image, Picture& picture) {
  picture = {image.width, image.height};
  OCRC_TRY(to_enum(image.format, "pixel format", "OCRC_PIXELS_", picture.format));
  OCRC_TRY(to_enum(image.encoding, "YUV encoding", "OCRC_YUV_", picture.encoding));
  if (image.width == 0 || image.height == 0 || image.pixels == nullptr) {
    return fail(OCRC_INVALID_ARGUMENT, "the picture is empty. Set its width, height and pixels.");
  }
  if (image.width > OCRC_MAX_SIDE || image.height > OCRC_MAX_SIDE ||
      uint64_t{image.width} * image.height > OCRC_MAX_PIXELS) {
    return fail(OCRC_TOO_LARGE,
                "the picture is %ux%u; the limits are %u pixels, and %u a side. Shrink or cut it.",
                image.width, image.height, OCRC_MAX_PIXELS, OCRC_MAX_SIDE);
  }
  OCRC_TRY(locate_planes(image, picture));
  if (picture.format == fb::PixelFormat::I420) merge_interleaved_chroma(picture);
  return OCRC_OK;
}

}  // namespace ocrc::runtime
