// Pixels that the runtime can read: a Python object's own, or a picture that was decoded for it.
#pragma once

#include <ocrc.h>

#include <memory>
#include <optional>

#include "bindings/python/native/bindings.h"
#include "sdk/inputs/picture.h"

namespace ocrc::python {

struct File {
  std::shared_ptr<const sdk::PictureFile> opened;
};

struct Image {
  ocrc_image pixels{};
  std::optional<sdk::Picture> decoded;
  std::shared_ptr<const void> lender;  // keeps borrowed pixels alive; to drop it needs the GIL
  File file;                           // if it was decoded from one
  int index = 0;
};

// A copy in the form that a file is decoded to: grey or RGBA.
sdk::Picture as_decoded(const Image& image);

}  // namespace ocrc::python
