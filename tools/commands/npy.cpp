#include "tools/commands/npy.h"

#include <sstream>
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/io/xnpy.hpp>

#include "sdk/support/files.h"

namespace ocrc::tools {

Array read_npy(const std::filesystem::path& file) {
  std::istringstream stream(sdk::read_file(file));
  stream.exceptions(std::ios::failbit);  // xtensor does not notice a file that is cut short
  try {
    const auto loaded = xt::load_npy<float>(stream);
    // These iterators are row-major whatever the file's order.
    return {.shape = {loaded.shape().begin(), loaded.shape().end()},
            .values = {loaded.begin(), loaded.end()}};
  } catch (const std::exception&) {
    sdk::fail(
        "{}: not a complete .npy file of float32.\n"
        "  Save it with numpy.save(path, array.astype(numpy.float32)).",
        file.string());
  }
}

std::string to_npy(const ocrc_tensor& tensor) {
  const std::vector<size_t> shape(tensor.shape, tensor.shape + tensor.rank);
  return xt::dump_npy(xt::adapt(tensor.data, tensor.count, xt::no_ownership(), shape));
}

}  // namespace ocrc::tools
