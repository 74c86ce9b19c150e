// Makes images from arrays, from Pillow's memory and from files.
#include <allheaders.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <array>
#include <bit>
#include <cstring>
#include <format>

#include "bindings/python/native/image.h"
#include "sdk/inputs/folders.h"
#include "sdk/inputs/interleaved.h"
#include "sdk/inputs/limits.h"
#include "sdk/inputs/pixels.h"
#include "sdk/reading/page_error.h"

namespace ocrc::python {
namespace {

using namespace nb::literals;
using sdk::blaming_the_picture;
using Array = nb::ndarray<nb::ro, nb::device::cpu>;

// The start of an array in Arrow's C data interface, through which Pillow lends its pixels.
struct ArrowArray {
  int64_t length, null_count, offset, buffer_count, child_count;
  const void* const* buffers;
  const ArrowArray* const* children;
};

// Samples as they lie in memory. Steps are in bytes.
struct Samples {
  const uint8_t* first;
  int64_t width, height, channels, sample_bytes;
  int64_t row_step, pixel_step, channel_step;
  bool bgr;
  bool has_alpha;
  bool is_boolean;

  int64_t row_bytes() const { return width * channels * sample_bytes; }
  const uint8_t* row(int64_t y) const { return first + y * row_step; }

  bool has_dense_rows() const {
    return pixel_step == channels * sample_bytes && channel_step == sample_bytes;
  }
};

Image holding(sdk::Picture picture) {
  const ocrc_image pixels = picture.image();
  return {.pixels = pixels, .decoded = std::move(picture)};
}

bool is_opaque(const Samples& samples) {
  for (int64_t y = 0; samples.has_alpha && y < samples.height; ++y) {
    // Whole words, and no branch, so that the loop runs at the speed of memory.
    uint64_t common = ~uint64_t{0};
    const uint8_t* row = samples.row(y);
    for (int64_t x = 0; x + 1 < samples.width; x += 2) {
      uint64_t two_pixels = 0;
      std::memcpy(&two_pixels, row + 4 * x, sizeof(two_pixels));
      common &= two_pixels;
    }
    const auto alphas = std::bit_cast<std::array<uint8_t, 8>>(common);
    if ((alphas[3] & alphas[7] & row[samples.row_bytes() - 1]) != 0xFF) return false;
  }
  return true;
}

bool suits_the_runtime(const Samples& samples) {
  return samples.sample_bytes == 1 && !samples.is_boolean && samples.has_dense_rows() &&
         samples.row_step >= samples.row_bytes() && samples.row_step <= UINT32_MAX &&
         is_opaque(samples);
}

ocrc_image in_place(const Samples& samples) {
  const ocrc_pixel_format three = samples.bgr ? OCRC_PIXELS_BGR8 : OCRC_PIXELS_RGB8;
  const ocrc_pixel_format four = samples.bgr ? OCRC_PIXELS_BGRA8 : OCRC_PIXELS_RGBA8;
  const ocrc_pixel_format colour = samples.channels == 3 ? three : four;
  return {.struct_size = sizeof(ocrc_image),
          .width = static_cast<uint32_t>(samples.width),
          .height = static_cast<uint32_t>(samples.height),
          .stride = static_cast<uint32_t>(samples.row_step),
          .format = samples.channels == 1 ? OCRC_PIXELS_GREY8 : colour,
          .pixels = samples.first,
          .pixels_size =
              static_cast<size_t>((samples.height - 1) * samples.row_step + samples.row_bytes())};
}

// A copy, treated as the pixels of a file are: made opaque, and 8 bits deep.
sdk::Picture converted(const Samples& samples) {
  const int depth = samples.channels > 1 ? 32 : static_cast<int>(8 * samples.sample_bytes);
  sdk::PixPointer pix =
      sdk::own(pixCreate(static_cast<int>(samples.width), static_cast<int>(samples.height), depth));
  const int64_t red = samples.bgr ? 2 * samples.channel_step : 0;
  const int64_t blue = 2 * samples.channel_step - red;
  for (int y = 0; y < samples.height; ++y) {
    uint8_t* to = sdk::row_bytes(pix.get(), y);
    const uint8_t* from = samples.row(y);
    for (int64_t x = 0; x < samples.width; ++x, from += samples.pixel_step) {
      if (depth == 8) {
        *to++ = samples.is_boolean && *from != 0 ? 0xFF : *from;
      } else if (depth == 16) {
        uint16_t sample = 0;
        std::memcpy(&sample, from, sizeof(sample));
        *to++ = sample >> 8;
        *to++ = sample & 0xFF;
      } else {
        *to++ = from[red];
        *to++ = from[samples.channel_step];
        *to++ = from[blue];
        *to++ = samples.has_alpha ? from[3 * samples.channel_step] : 0xFF;
      }
    }
  }
  pixEndianByteSwap(pix.get());
  if (samples.has_alpha) pixSetSpp(pix.get(), 4);
  return {sdk::to_opaque_8_bit(std::move(pix)), std::nullopt};
}

Image image_of(const Samples& samples, const std::shared_ptr<const void>& lender, bool copy) {
  return blaming_the_picture([&]() -> Image {
    if (samples.width == 0 || samples.height == 0) {
      sdk::fail("the picture is {}x{}.\n  Give one with at least one pixel.", samples.width,
                samples.height);
    }
    sdk::check_pixel_limits("the picture", static_cast<double>(samples.width),
                            static_cast<double>(samples.height), "Cut or shrink it.");
    const Unlocked unlocked;
    if (!suits_the_runtime(samples)) return holding(converted(samples));
    Image image{.pixels = in_place(samples), .lender = lender};
    if (copy) {
      auto bytes = std::make_shared_for_overwrite<uint8_t[]>(samples.height * samples.row_bytes());
      for (int64_t y = 0; y < samples.height; ++y) {
        std::memcpy(bytes.get() + y * samples.row_bytes(), samples.row(y), samples.row_bytes());
      }
      Samples dense = samples;
      dense.first = bytes.get();
      dense.row_step = samples.row_bytes();
      image = {.pixels = in_place(dense), .lender = bytes};
    }
    return image;
  });
}

Samples samples_of(const Array& array, bool bgr, bool alpha) {
  const int64_t channels = array.ndim() == 3 ? static_cast<int64_t>(array.shape(2)) : 1;
  if (array.ndim() < 2 || array.ndim() > 3 || channels < 1 || channels == 2 || channels > 4) {
    throw nb::value_error(
        "an array must have the shape (height, width), or (height, width, channels) with 1, 3 or "
        "4 channels.");
  }
  const bool is_boolean = array.dtype() == nb::dtype<bool>();
  const bool suits_grey = is_boolean || array.dtype() == nb::dtype<uint16_t>();
  if (array.dtype() != nb::dtype<uint8_t>() && (!suits_grey || channels != 1)) {
    throw nb::type_error(
        "an array must hold uint8, or uint16 or bool if it is grey. Scale it to 0..255 and convert "
        "it.");
  }
  const auto bytes = static_cast<int64_t>(array.itemsize());
  Samples samples{.first = static_cast<const uint8_t*>(array.data()),
                  .width = static_cast<int64_t>(array.shape(1)),
                  .height = static_cast<int64_t>(array.shape(0)),
                  .channels = channels,
                  .sample_bytes = bytes,
                  .row_step = array.stride(0) * bytes,
                  .pixel_step = array.stride(1) * bytes,
                  .channel_step = channels > 1 ? array.stride(2) * bytes : bytes,
                  .bgr = bgr,
                  .has_alpha = alpha && channels == 4,
                  .is_boolean = is_boolean};
  if (channels == 3 && samples.channel_step == -1) {  // array[..., ::-1]
    samples.first -= 2;
    samples.channel_step = 1;
    samples.bgr = !bgr;
  }
  return samples;
}

Image from_array(nb::handle given, bool bgr, bool alpha, bool copy) {
  const auto array = std::make_shared<Array>();
  if (!nb::try_cast(given, *array, false)) {
    throw nb::type_error(std::format("{} is not a picture. Give a path, an open file, a file's "
                                     "bytes, a PIL image, or an array "
                                     "of uint8 in the host's memory.",
                                     nb::inst_name(given).c_str())
                             .c_str());
  }
  return image_of(samples_of(*array, bgr, alpha), array, copy);
}

// Pillow stores a grey pixel in one byte, and any other in four.
Image from_arrow(const nb::capsule& capsule, int64_t width, int64_t height, bool alpha, bool copy) {
  const auto* array = static_cast<const ArrowArray*>(capsule.data("arrow_array"));
  const int64_t channels = array->child_count == 0 ? 1 : 4;
  const ArrowArray* bytes = channels == 1 ? array : array->children[0];
  if (bytes->length != width * height * channels) throw nb::value_error("the rows have gaps.");
  return image_of({.first = static_cast<const uint8_t*>(bytes->buffers[1]),
                   .width = width,
                   .height = height,
                   .channels = channels,
                   .sample_bytes = 1,
                   .row_step = width * channels,
                   .pixel_step = channels,
                   .channel_step = 1,
                   .has_alpha = alpha},
                  std::make_shared<nb::capsule>(capsule), copy);
}

File open_path(const std::filesystem::path& path, std::optional<double> dpi) {
  // To a program, "-" is a file like any other.
  const bool dash = path == sdk::kStandardInput;
  return {blaming_the_picture(
      [&] { return std::make_shared<sdk::PictureFile>(dash ? "." / path : path, dpi); })};
}

File open_bytes(const nb::bytes& content, const std::filesystem::path& label,
                std::optional<double> dpi) {
  const std::string_view bytes(content.c_str(), content.size());
  const Unlocked unlocked;
  return {blaming_the_picture([&] {
    return std::make_shared<sdk::PictureFile>(sdk::InputFile(label, std::string(bytes)), dpi);
  })};
}

Image decode(const File& file, int index) {
  Image image = blaming_the_picture([&] { return holding(file.opened->decode(index)); });
  image.file = file;
  image.index = index;
  return image;
}

void check_whole(const File& file) {
  if (const auto damage = file.opened->damage()) throw sdk::PageError(OCRC_FILE_ERROR, *damage);
}

}  // namespace

sdk::Picture as_decoded(const Image& image) {
  const sdk::Interleaved interleaved(image.pixels);
  const ocrc_image& pixels = interleaved.image();
  const bool three = pixels.format == OCRC_PIXELS_RGB8 || pixels.format == OCRC_PIXELS_BGR8;
  const int64_t colours = three ? 3 : 4;
  const int64_t channels = pixels.format == OCRC_PIXELS_GREY8 ? 1 : colours;
  return converted(
      {.first = pixels.pixels,
       .width = pixels.width,
       .height = pixels.height,
       .channels = channels,
       .sample_bytes = 1,
       .row_step = pixels.stride,
       .pixel_step = channels,
       .channel_step = 1,
       .bgr = pixels.format == OCRC_PIXELS_BGR8 || pixels.format == OCRC_PIXELS_BGRA8});
}

void add_images(nb::module_& module) {
  nb::class_<Image>(module, "Image", nb::is_weak_referenceable())
      .def_static("from_array", from_array, "array"_a.none(), "bgr"_a, "alpha"_a, "copy"_a)
      .def_static("from_arrow", from_arrow)
      .def("as_decoded", [](const Image& self) { return holding(as_decoded(self)); }, WithoutGil());
  nb::class_<File>(module, "File")
      .def_static("from_bytes", open_bytes, "content"_a, "label"_a, "dpi"_a.none())
      .def_static("from_path", open_path, "path"_a, "dpi"_a.none(), WithoutGil())
      .def_prop_ro("page_count", [](const File& self) { return self.opened->page_count(); })
      .def_prop_ro("is_pdf", [](const File& self) { return self.opened->is_pdf(); })
      .def("check_whole", check_whole)
      .def("decode", decode, WithoutGil());
  module.def("expand_folders", sdk::expand_folders, WithoutGil());
  module.def("refuse_to_overwrite", sdk::refuse_to_overwrite);
}

}  // namespace ocrc::python
