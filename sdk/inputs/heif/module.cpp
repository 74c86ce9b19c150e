#include "sdk/inputs/heif/module.h"

#include <libheif/heif.h>

#include <memory>

namespace ocrc::sdk {
namespace {

template <typename Object, auto kRelease>
using Owned = std::unique_ptr<Object, decltype([](Object* object) { kRelease(object); })>;
using Context = Owned<heif_context, heif_context_free>;
using Handle = Owned<heif_image_handle, heif_image_handle_release>;

Context open_file(std::string_view content) {
  Context context(heif_context_alloc());
  const heif_error error = heif_context_read_from_memory_without_copy(context.get(), content.data(),
                                                                      content.size(), nullptr);
  return error.code == heif_error_Ok ? std::move(context) : nullptr;
}

// A handle keeps its context alive.
Handle open_picture(std::string_view content, uint64_t picture) {
  heif_image_handle* handle = nullptr;
  if (const Context context = open_file(content)) {
    heif_context_get_image_handle(context.get(), static_cast<heif_item_id>(picture), &handle);
  }
  return Handle(handle);
}

std::vector<uint64_t> pictures(std::string_view content) {
  const Context context = open_file(content);
  if (!context) return {};
  const int count = heif_context_get_number_of_top_level_images(context.get());
  std::vector<heif_item_id> numbers(count);
  heif_context_get_list_of_top_level_image_IDs(context.get(), numbers.data(), count);
  return {numbers.begin(), numbers.end()};
}

std::pair<int64_t, int64_t> size(std::string_view content, uint64_t picture) {
  const Handle handle = open_picture(content, picture);
  if (!handle) return {};
  return {heif_image_handle_get_width(handle.get()), heif_image_handle_get_height(handle.get())};
}

void decode(std::string_view content, uint64_t picture,
            const std::function<void(const HeifPixels&)>& use) {
  const Handle handle = open_picture(content, picture);
  if (!handle) return;
  const Owned<heif_decoding_options, heif_decoding_options_free> options(
      heif_decoding_options_alloc());
  options->convert_hdr_to_8bit = 1;
  heif_image* decoded = nullptr;
  const heif_error error = heif_decode_image(handle.get(), &decoded, heif_colorspace_RGB,
                                             heif_chroma_interleaved_RGBA, options.get());
  const Owned<heif_image, heif_image_release> image(decoded);
  // A warning says that a tile is missing or damaged.
  if (error.code != heif_error_Ok || heif_image_get_decoding_warnings(decoded, 0, nullptr, 0) > 0) {
    return;
  }
  int stride = 0;
  const uint8_t* bytes = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
  if (bytes == nullptr) return;
  use({bytes, heif_image_get_width(decoded, heif_channel_interleaved),
       heif_image_get_height(decoded, heif_channel_interleaved), stride,
       heif_image_handle_has_alpha_channel(handle.get()) != 0});
}

}  // namespace
}  // namespace ocrc::sdk

const ocrc::sdk::HeifDecoder* ocrc_heif_decoder() {
  using namespace ocrc::sdk;
  static constexpr HeifDecoder kDecoder = {pictures, size, decode};
  heif_init(nullptr);
  return &kDecoder;
}
