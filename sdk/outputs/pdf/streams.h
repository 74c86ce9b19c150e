// PDF streams, whose bytes are compressed beforehand: qpdf only copies them.
#pragma once

#include <qpdf/QPDF.hh>
#include <string>
#include <string_view>

#include "sdk/outputs/pdf/spool.h"

namespace ocrc::sdk {

std::string deflated(std::string_view bytes);

// Compresses `bytes` now, and keeps them in memory.
QPDFObjectHandle small_stream(QPDF& pdf, std::string_view bytes);

void fill_from_spool(QPDFObjectHandle stream, const Spool& spool, Extent extent,
                     const QPDFObjectHandle& dictionary);

// `entries` are those of its dictionary, in PDF's syntax.
QPDFObjectHandle spooled_stream(QPDF& pdf, const Spool& spool, Extent extent,
                                std::string_view entries);

}  // namespace ocrc::sdk
