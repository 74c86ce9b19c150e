#include "sdk/outputs/pdf/file_output.h"

#include <algorithm>
#include <qpdf/Pl_Function.hh>
#include <qpdf/QPDFWriter.hh>

namespace ocrc::sdk {
namespace {

// qpdf writes a few bytes at a time, and the sink flushes at each call.
constexpr size_t kBufferSize = 1 << 16;

}  // namespace

void write_pdf(QPDF& pdf, const PDFVersion& at_least, const Sink& sink) {
  for (QPDFObjectHandle object : pdf.getAllObjects()) {
    if (object.isStream()) object.setFilterOnWrite(false);
  }
  std::string buffer;
  Pl_Function output("output", nullptr, [&](const unsigned char* bytes, size_t size) {
    const std::string_view piece(reinterpret_cast<const char*>(bytes), size);
    if (buffer.size() + size < kBufferSize) return void(buffer.append(piece));
    if (!buffer.empty()) sink(buffer);
    sink(piece);
    buffer.clear();
  });
  QPDFWriter writer(pdf);
  writer.setOutputPipeline(&output);
  writer.setDecodeLevel(qpdf_dl_none);
  writer.setNewlineBeforeEndstream(true);  // PDF/A asks for it
  writer.setMinimumPDFVersion(at_least);
  writer.setDeterministicID(!pdf.isEncrypted());
  writer.write();
  sink(buffer);
}

void copy_bytes(const Spool& spool, Extent extent, const Sink& sink) {
  for (size_t done = 0; done < extent.size; done += kBufferSize) {
    sink(spool.read({extent.offset + done, std::min(kBufferSize, extent.size - done)}));
  }
}

}  // namespace ocrc::sdk
