// Runs plain networks on arrays. Neither inputs nor outputs are copied.
#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/native/bindings.h"
#include "bindings/python/native/engine.h"

namespace ocrc::python {
namespace {

using Input = nb::ndarray<const float, nb::c_contig, nb::device::cpu>;
using Output = nb::ndarray<nb::numpy>;

// In the order of ocrc_scalar.
constexpr std::array kTypes{nb::dtype<float>(),   nb::dtype<bool>(),     nb::dtype<int8_t>(),
                            nb::dtype<uint8_t>(), nb::dtype<int16_t>(),  nb::dtype<uint16_t>(),
                            nb::dtype<int32_t>(), nb::dtype<uint32_t>(), nb::dtype<int64_t>(),
                            nb::dtype<uint64_t>()};

ocrc_tensor tensor_of(const Input& array) {
  const bool fits = array.ndim() <= OCRC_MAX_RANK &&
                    std::all_of(array.shape_ptr(), array.shape_ptr() + array.ndim(),
                                [](int64_t size) { return size <= UINT32_MAX; });
  if (!fits) {
    throw sdk::UsageError(std::format(
        "an input may have {} dimensions at most, each of them under 2^32.", OCRC_MAX_RANK));
  }
  ocrc_tensor tensor{.struct_size = sizeof(tensor),
                     .rank = static_cast<uint32_t>(array.ndim()),
                     .data = array.data(),
                     .count = array.size()};
  std::copy_n(array.shape_ptr(), array.ndim(), tensor.shape);
  return tensor;
}

std::vector<Output> run(const Engine& engine, const std::vector<Input>& arrays) {
  const auto session = engine.session();
  std::vector<ocrc_tensor> inputs;
  for (const Input& array : arrays) inputs.push_back(tensor_of(array));
  ocrc_result* result = nullptr;
  {
    const Unlocked unlocked;
    check(ocrc_run(session->engine().get(), inputs.data(), static_cast<uint32_t>(inputs.size()),
                   &result));
  }
  const nb::capsule owner(
      result, [](void* held) noexcept { ocrc_result_destroy(static_cast<ocrc_result*>(held)); });
  std::vector<Output> outputs;
  for (uint32_t i = 0; const ocrc_tensor* tensor = ocrc_result_output(result, i); ++i) {
    const std::vector<size_t> shape(tensor->shape, tensor->shape + tensor->rank);
    const void* values = tensor->type == OCRC_FLOAT32 ? tensor->data : tensor->integers;
    outputs.emplace_back(const_cast<void*>(values), shape.size(), shape.data(), owner, nullptr,
                         kTypes.at(tensor->type));
  }
  return outputs;
}

// Each port's name and shape, with None for a size that is not fixed.
nb::dict ports(const Engine& engine, bool outputs) {
  const auto session = engine.session();
  const ocrc_engine_info info = session->engine().info();
  nb::dict shapes;
  for (uint32_t i = 0; i < (outputs ? info.output_count : info.input_count); ++i) {
    ocrc_port_info port{.struct_size = sizeof(port)};
    check((outputs ? ocrc_output_info : ocrc_input_info)(session->engine().get(), i, &port));
    nb::list sizes;
    for (uint32_t axis = 0; axis < port.rank; ++axis) {
      sizes.append(port.kind[axis] == OCRC_DIMENSION_FIXED ? nb::cast(port.size[axis])
                                                           : nb::none());
    }
    shapes[port.name] = nb::tuple(sizes);
  }
  return shapes;
}

}  // namespace

void add_networks(nb::module_& module) {
  module.def("run", run);
  module.def("ports", ports);
}

}  // namespace ocrc::python
