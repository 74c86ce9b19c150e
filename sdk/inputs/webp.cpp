#include "sdk/inputs/webp.h"

#include <allheaders.h>
#include <webp/mux.h>

namespace ocrc::sdk {

PixPointer decode_webp(std::string_view content) {
  const WebPData file{reinterpret_cast<const uint8_t*>(content.data()), content.size()};
  const std::unique_ptr<WebPMux, decltype(&WebPMuxDelete)> chunks(WebPMuxCreate(&file, /*copy*/ 0),
                                                                  WebPMuxDelete);
  WebPMuxFrameInfo frame{};
  if (WebPMuxGetFrame(chunks.get(), 1, &frame) != WEBP_MUX_OK) return nullptr;
  PixPointer pix(pixReadMemWebP(frame.bitstream.bytes, frame.bitstream.size));
  WebPDataClear(&frame.bitstream);
  return pix;
}

}  // namespace ocrc::sdk
