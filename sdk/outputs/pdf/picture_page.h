// A new PDF page that shows a picture.
#pragma once

#include <qpdf/QPDF.hh>
#include <qpdf/QPDFMatrix.hh>
#include <string>

#include "sdk/outputs/page.h"
#include "sdk/outputs/pdf/spool.h"

namespace ocrc::sdk {

class PicturePage {
 public:
  // Does the slow part, and leaves the picture in the spool.
  PicturePage(const Page& page, Spool& spool);

  QPDFMatrix displayed_to_page() const { return {width_, 0, 0, height_, 0, 0}; }
  QPDFObjectHandle make(QPDF& pdf, const Spool& spool) const;

 private:
  double width_;  // points
  double height_;
  int orientation_;
  uint32_t turn_;
  std::string image_entries_;
  Extent image_;
};

}  // namespace ocrc::sdk
