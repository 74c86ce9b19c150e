// Turns the pages of a batch into one document.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "sdk/document/tree.h"
#include "sdk/support/messages.h"

namespace ocrc::sdk {

using Sink = std::function<void(std::string_view bytes)>;

// Keeps a figure's PNG, and gives its URL. `place` is as for Writer::add().
using FigureStore = std::function<std::string(int place, std::string_view png)>;

// An input that this format cannot hold without harm to it. The document is then not written.
class RefusedInput : public Error {
 public:
  using Error::Error;
};

// Nothing reaches the sink until a page has been added.
class Writer {
 public:
  virtual ~Writer() = default;

  // Does the work for a page. Called from many threads at once, in any order.
  virtual std::string render(const Page& page, const PageTree& tree) = 0;
  // Takes what render() gave, one page at a time and in order. `place` counts from 1 through the
  // batch, and skips what could not be read. Only by now has the tree been through the Linker.
  virtual void add(std::string_view rendered, const PageTree& tree, int place) = 0;
  // In the place of a PDF's page that could not be read. Only its source is filled in.
  virtual void add_unread(const Page& /*page*/) {}
  // Called only if a page has been added.
  virtual void finish() = 0;
};

}  // namespace ocrc::sdk
