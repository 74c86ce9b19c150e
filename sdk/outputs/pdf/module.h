// The PDF writer is a module, loaded on demand, so that qpdf does not slow the program's start.
#pragma once

#include "sdk/outputs/writer.h"

// The caller owns the writer.
extern "C" [[gnu::visibility("default")]] ocrc::sdk::Writer* ocrc_new_pdf_writer(
    const ocrc::sdk::Sink& sink);
