#include "sdk/outputs/pdf/streams.h"

#include <zlib.h>

#include <format>
#include <new>
#include <qpdf/Pipeline.hh>

namespace ocrc::sdk {

std::string deflated(std::string_view bytes) {
  uLongf size = compressBound(bytes.size());
  std::string packed(size, '\0');
  if (compress2(reinterpret_cast<Bytef*>(packed.data()), &size,
                reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(), Z_BEST_SPEED) != Z_OK) {
    throw std::bad_alloc();
  }
  packed.resize(size);
  return packed;
}

QPDFObjectHandle small_stream(QPDF& pdf, std::string_view bytes) {
  QPDFObjectHandle stream = pdf.newStream();
  stream.replaceStreamData(deflated(bytes), "/FlateDecode"_qpdf, QPDFObjectHandle::newNull());
  return stream;
}

void fill_from_spool(QPDFObjectHandle stream, const Spool& spool, Extent extent,
                     const QPDFObjectHandle& dictionary) {
  const auto provide = [&spool, extent](Pipeline* pipeline) {
    pipeline->writeString(spool.read(extent));
    pipeline->finish();
  };
  // Empty handles leave the filters as they are.
  stream.replaceDict(dictionary);
  stream.replaceStreamData(std::function<void(Pipeline*)>(provide), {}, {});
}

QPDFObjectHandle spooled_stream(QPDF& pdf, const Spool& spool, Extent extent,
                                std::string_view entries) {
  QPDFObjectHandle stream = pdf.newStream();
  fill_from_spool(stream, spool, extent, QPDFObjectHandle::parse(std::format("<<{}>>", entries)));
  return stream;
}

}  // namespace ocrc::sdk
