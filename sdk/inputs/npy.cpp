#include "sdk/inputs/npy.h"

#include <optional>
#include <sstream>
#include <tuple>
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/io/xnpy.hpp>

#include "sdk/support/files.h"

namespace ocrc::sdk {

namespace {

// In the order of ocrc_scalar.
using Scalars = std::tuple<float, bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t,
                           int64_t, uint64_t>;

// Calls visit(a value of the type, its ocrc_scalar) for each.
template <typename Visit>
void for_each_scalar(const Visit& visit) {
  int type = 0;
  std::apply([&](auto... zeros) { (visit(zeros, type++), ...); }, Scalars{});
}

}  // namespace

Array read_npy(const std::filesystem::path& file) {
  std::istringstream stream(read_file(file));
  stream.exceptions(std::ios::failbit);  // xtensor does not notice a file that is cut short
  std::optional<Array> array;
  try {
    xt::detail::npy_file loaded = xt::detail::load_npy_file(stream);
    for_each_scalar([&]<typename T>(T, int) {
      if (loaded.m_typestring != xt::detail::build_typestring<T>()) return;
      // These iterators are row-major whatever the file's order.
      const auto values = loaded.cast<T, xt::layout_type::dynamic>();
      array = {{values.shape().begin(), values.shape().end()},
               {values.begin(), values.end()},
               std::is_integral_v<T>};
    });
  } catch (const std::exception&) {
    array.reset();
  }
  if (array) return *std::move(array);
  fail(
      "{}: not a complete .npy file of float32 or integers.\n"
      "  Save it with numpy.save(path, array.astype(numpy.float32)).",
      file.string());
}

std::string to_npy(const ocrc_tensor& tensor) {
  const std::vector<size_t> shape(tensor.shape, tensor.shape + tensor.rank);
  const void* values = tensor.type == OCRC_FLOAT32 ? tensor.data : tensor.integers;
  std::string bytes;
  for_each_scalar([&]<typename T>(T, int type) {
    if (type != tensor.type) return;
    bytes = xt::dump_npy(
        xt::adapt(static_cast<const T*>(values), tensor.count, xt::no_ownership(), shape));
  });
  return bytes;
}

}  // namespace ocrc::sdk
