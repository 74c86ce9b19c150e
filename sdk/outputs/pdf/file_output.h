// Sends a finished PDF to a sink.
#pragma once

#include <qpdf/PDFVersion.hh>
#include <qpdf/QPDF.hh>

#include "sdk/outputs/pdf/spool.h"
#include "sdk/outputs/writer.h"

namespace ocrc::sdk {

// Every stream keeps its bytes, and an encrypted file its passwords and permissions.
void write_pdf(QPDF& pdf, const PDFVersion& at_least, const Sink& sink);

void copy_bytes(const Spool& spool, Extent extent, const Sink& sink);

}  // namespace ocrc::sdk
