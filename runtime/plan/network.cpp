#include "runtime/plan/network.h"

#include <algorithm>
#include <cstring>

#include "runtime/plan/scalars.h"

namespace ocrc::runtime {
namespace {

// A larger batch gains no speed, so it goes in passes.
constexpr uint64_t kPassBytes = 512 * kMebibyte;

// The size of the caller's batch, in which all items are alike. Zero is not known yet.
struct Sizes {
  uint64_t items = 0;
  uint64_t granules = 0;  // of one item
  uint64_t cross = 0;
  uint64_t cells = 0;  // of one item

  uint64_t* field(fb::Per per) {
    uint64_t* const fields[] = {nullptr, &items, &granules, &cross, &cells};
    return fields[static_cast<uint32_t>(per)];
  }
};

uint32_t rank_of(const fb::Port& port) {
  return port.shape() != nullptr ? port.shape()->size() : 0;
}

bool is_tensor(const fb::Port& port, bool output) {
  return port.output() == output && port.role() == fb::Role::Tensor;
}

uint32_t port_index(const fb::Program& network, bool output, uint32_t index) {
  for (uint32_t i = 0; i < network.ports()->size(); ++i) {
    if (is_tensor(*network.ports()->Get(i), output) && index-- == 0) return i;
  }
  return kNone;
}

Status find(const fb::Program& network, bool output, uint32_t index, const fb::Port*& port) {
  const uint32_t at = port_index(network, output, index);
  if (at == kNone) {
    return fail(OCRC_INVALID_ARGUMENT, "there is no %s %u: the network has %u, counted from 0.",
                output ? "output" : "input", index, port_count(network, output));
  }
  port = network.ports()->Get(at);
  return OCRC_OK;
}

Status wrong_shape(const fb::Port& port, const ocrc_tensor& tensor, const char* advice) {
  Message given;
  for (uint32_t i = 0; i < std::min<uint32_t>(tensor.rank, OCRC_MAX_RANK); ++i) {
    given.separate(", ");
    given.append("%u", tensor.shape[i]);
  }
  Message wanted;
  for (uint32_t i = 0; i < rank_of(port); ++i) {
    const fb::Dimension& dimension = *port.shape()->Get(i);
    wanted.separate(", ");
    if (dimension.per() == fb::Per::One) {
      wanted.append("%u", dimension.count());
    } else if (dimension.count() == 1) {
      wanted.append("any");
    } else {
      wanted.append("a multiple of %u", dimension.count());
    }
  }
  return fail(OCRC_INVALID_ARGUMENT, "input \"%s\" has shape [%s], but the plan takes [%s]. %s",
              port.name()->c_str(), given.text(), wanted.text(), advice);
}

Status match(const fb::Port& port, const ocrc_tensor& tensor, Sizes& sizes) {
  constexpr const char* kRecompile =
      "Give it that shape, or compile the model for this size with `--shape`.";
  if (tensor.rank != rank_of(port)) return wrong_shape(port, tensor, "Give it that rank.");
  for (uint32_t i = 0; i < tensor.rank; ++i) {
    const fb::Dimension& dimension = *port.shape()->Get(i);
    const uint32_t times = tensor.shape[i] / dimension.count();
    uint64_t* known = sizes.field(dimension.per());
    if (times == 0 || tensor.shape[i] % dimension.count() != 0 ||
        (known == nullptr && times != 1)) {
      return wrong_shape(port, tensor, kRecompile);
    }
    if (known == nullptr) continue;
    if (*known != 0 && *known != times) {
      return wrong_shape(port, tensor, "Its open sizes must agree with the other inputs'.");
    }
    *known = times;
  }
  return OCRC_OK;
}

Status solve(const fb::Program& network, Span<const ocrc_tensor> inputs, Sizes& sizes) {
  if (inputs.size() != port_count(network, false)) {
    return fail(OCRC_INVALID_ARGUMENT, "the network takes %u inputs, but %zu were given.",
                port_count(network, false), inputs.size());
  }
  for (uint32_t i = 0; i < inputs.size(); ++i) {
    OCRC_TRY(match(*network.ports()->Get(port_index(network, false, i)), inputs[i], sizes));
  }
  if (sizes.items == 0) sizes.items = 1;
  if (sizes.cross == 0) sizes.cross = 1;
  if (sizes.granules == 0) sizes.granules = std::max<uint64_t>(sizes.cells / sizes.cross, 1);
  if (sizes.cells != 0 && sizes.cells != sizes.granules * sizes.cross) {
    return fail(OCRC_INVALID_ARGUMENT, "the inputs' open sizes disagree. Make them match.");
  }
  sizes.cells = sizes.granules * sizes.cross;
  return OCRC_OK;
}

Status shape_of(const fb::Port& port, Sizes sizes, ocrc_tensor& tensor) {
  tensor = {sizeof(tensor), rank_of(port), {}, nullptr, 1, static_cast<ocrc_scalar>(port.scalar()),
            nullptr};
  for (uint32_t i = 0; i < tensor.rank; ++i) {
    const fb::Dimension& dimension = *port.shape()->Get(i);
    const uint64_t* field = sizes.field(dimension.per());
    const uint64_t times = field != nullptr ? *field : 1;
    const uint64_t size = dimension.count() * times;
    if (times > UINT32_MAX || size > UINT32_MAX || size > SIZE_MAX / 64 / tensor.count) {
      return fail(OCRC_TOO_LARGE, "tensor \"%s\" would be too large. Use a smaller input.",
                  port.name()->c_str());
    }
    tensor.shape[i] = static_cast<uint32_t>(size);
    tensor.count *= static_cast<size_t>(size);
  }
  return OCRC_OK;
}

// A tensor as [runs][positions along one axis][length].
struct Around {
  size_t runs = 1;
  size_t positions = 1;
  size_t length = 1;

  Around(const ocrc_tensor& tensor, uint32_t axis) {
    for (uint32_t i = 0; i < tensor.rank; ++i)
      (i == axis ? positions : i < axis && axis != kNone ? runs : length) *= tensor.shape[i];
  }
};

uint32_t batch_axis(const fb::Port& port) {
  for (uint32_t i = 0; i < rank_of(port); ++i) {
    if (port.shape()->Get(i)->per() == fb::Per::Item) return i;
  }
  return kNone;
}

// Keeps the first `count` positions along an axis.
void trim(ocrc_tensor& tensor, uint32_t axis, float count) {
  const Around around(tensor, axis);
  const auto kept =
      count > 0 ? static_cast<size_t>(std::min<double>(count, tensor.shape[axis])) : 0;
  auto* values = const_cast<float*>(tensor.data);
  for (size_t run = 1; run < around.runs; ++run) {
    std::memmove(values + run * kept * around.length,
                 values + run * around.positions * around.length,
                 kept * around.length * sizeof(float));
  }
  tensor.shape[axis] = static_cast<uint32_t>(kept);
  tensor.count = around.runs * kept * around.length;
}

Status take_values(const fb::Port& port, const ocrc_tensor& given, ocrc_tensor& tensor) {
  uint32_t type = 0;  // a C caller may have stored any number
  std::memcpy(&type, &given.type, sizeof(type));
  if (type > OCRC_UINT64) {
    return fail(OCRC_INVALID_ARGUMENT,
                "input \"%s\" has an unknown type. Set it to an ocrc_scalar.",
                port.name()->c_str());
  }
  const bool has_values = (type == OCRC_FLOAT32 ? given.data : given.integers) != nullptr;
  if (!has_values || given.count != tensor.count) {
    return fail(OCRC_INVALID_ARGUMENT,
                "input \"%s\" has %zu values, but its shape needs %zu. Set %s and count.",
                port.name()->c_str(), has_values ? given.count : 0, tensor.count,
                type == OCRC_FLOAT32 ? "data" : "integers");
  }
  tensor = given;
  return check_values(port, tensor);
}

class Run {
 public:
  Run(Context& context, const Program& network, Tensors& memory)
      : context_(context),
        network_(network),
        tensors_(memory.of_ports),
        item_granules_(memory.item_granules) {
    tensors_.clear();
  }

  Status shape_tensors(Span<const ocrc_tensor> inputs, const Sizes& sizes, Tensors& outputs) {
    size_t used = 0;
    size_t output_values = 0;
    for (const fb::Port* port : *network_.spec->ports()) {
      ocrc_tensor tensor;
      OCRC_TRY(shape_of(*port, sizes, tensor));
      if (port->output()) {
        output_values += tensor.count;
      } else {
        OCRC_TRY(take_values(*port, inputs[used++], tensor));
      }
      OCRC_TRY(tensors_.push(tensor));
    }
    OCRC_TRY(outputs.values.resize(output_values));
    const float* next = outputs.values.data();
    for (uint32_t i = 0; i < tensors_.size(); ++i) {
      if (!spec(i).output()) continue;
      tensors_[i].data = next;
      next += tensors_[i].count;
    }
    return OCRC_OK;
  }

  Status pass(const Sizes& sizes, size_t first, size_t items) {
    OCRC_TRY(item_granules_.assign(items, static_cast<uint32_t>(sizes.granules)));
    OCRC_TRY(
        context_.prepare(network_, {item_granules_.view(), static_cast<uint32_t>(sizes.cross)}));
    OCRC_TRY(copy(false, first, items));
    OCRC_TRY(context_.run(network_));
    return copy(true, first, items);
  }

  // After the last pass.
  Status finish(Tensors& outputs) {
    size_t words = 0;
    for (uint32_t i = 0; i < tensors_.size(); ++i) {
      const fb::Port& port = spec(i);
      if (port.role() == fb::Role::Count) trim(tensors_[i - 1], port.axis(), *tensors_[i].data);
      if (port.role() == fb::Role::Guard && *tensors_[i].data != 0)
        return fail(OCRC_INVALID_ARGUMENT, "%s", port.name()->c_str());
      if (port.output()) words += integer_words(tensors_[i]);
    }
    // One more, so that even an empty tensor points somewhere.
    OCRC_TRY(outputs.integers.resize(words + 1));
    uint64_t* next = outputs.integers.data();
    outputs.tensors.clear();
    for (uint32_t i = 0; i < tensors_.size(); ++i) {
      if (!is_tensor(spec(i), true)) continue;
      ocrc_tensor& tensor = tensors_[i];
      if (tensor.type != OCRC_FLOAT32) {
        OCRC_TRY(write_integers(spec(i), tensor, next));
        tensor.integers = std::exchange(next, next + integer_words(tensor));
      }
      OCRC_TRY(outputs.tensors.push(tensor));
    }
    return OCRC_OK;
  }

 private:
  [[nodiscard]] const fb::Port& spec(uint32_t port) const {
    return *network_.spec->ports()->Get(port);
  }

  static size_t integer_words(const ocrc_tensor& tensor) {
    if (tensor.type == OCRC_FLOAT32) return 0;
    return ceil_div(tensor.count * scalar_bytes(tensor.type), sizeof(uint64_t));
  }

  Status copy(bool outputs, size_t first, size_t items) {
    Ports& ports = context_.ports(network_);
    for (uint32_t i = 0; i < tensors_.size(); ++i) {
      if (spec(i).output() != outputs) continue;
      const ocrc_tensor& tensor = tensors_[i];
      const uint32_t axis = batch_axis(spec(i));
      const Around around(tensor, axis);
      const bool has_batch = axis != kNone;
      const size_t length = around.length * (has_batch ? spec(i).shape()->Get(axis)->count() : 1);
      const size_t runs = around.runs * (has_batch ? items : 1);
      if (runs * length * sizeof(float) > evaluate(*spec(i).bytes(), ports.batch())) {
        return fail(OCRC_BAD_PLAN,
                    "the plan is damaged: port \"%s\" is smaller than its shape. Compile it again.",
                    spec(i).name()->c_str());
      }
      auto* input = reinterpret_cast<float*>(outputs ? nullptr : ports.input(i));
      for (size_t run = 0; run < runs; ++run) {
        const size_t item = has_batch ? first + run / around.runs : 0;
        const size_t at = run % around.runs * around.positions * around.length + item * length;
        if (outputs) {
          std::memcpy(const_cast<float*>(tensor.data) + at,
                      ports.output(i) + run * length * sizeof(float), length * sizeof(float));
        } else {
          write_floats(tensor, at, length, input + run * length);
        }
      }
    }
    return OCRC_OK;
  }

  Context& context_;
  const Program& network_;
  Vector<ocrc_tensor>& tensors_;
  Vector<uint32_t>& item_granules_;
};

}  // namespace

uint32_t port_count(const fb::Program& network, bool output) {
  return static_cast<uint32_t>(
      std::count_if(network.ports()->begin(), network.ports()->end(),
                    [&](const fb::Port* port) { return is_tensor(*port, output); }));
}

Status describe_port(const fb::Program& network, bool output, uint32_t index,
                     ocrc_port_info& info) {
  const fb::Port* port = nullptr;
  OCRC_TRY(find(network, output, index, port));
  info.name = port->name()->c_str();
  info.rank = rank_of(*port);
  for (uint32_t i = 0; i < info.rank; ++i) {
    const fb::Dimension& dimension = *port->shape()->Get(i);
    info.size[i] = dimension.count();
    info.kind[i] = OCRC_DIMENSION_OPEN;
    if (dimension.per() == fb::Per::One) info.kind[i] = OCRC_DIMENSION_FIXED;
    if (dimension.per() == fb::Per::Item) info.kind[i] = OCRC_DIMENSION_BATCH;
  }
  info.type = static_cast<ocrc_scalar>(port->scalar());
  if (const uint32_t next = port_index(network, output, index) + 1;
      next < network.ports()->size() && network.ports()->Get(next)->role() == fb::Role::Count) {
    info.kind[network.ports()->Get(next)->axis()] = OCRC_DIMENSION_UP_TO;
  }
  return OCRC_OK;
}

Status output_shape(const fb::Program& network, Span<const ocrc_tensor> inputs, uint32_t index,
                    ocrc_tensor& output) {
  const fb::Port* port = nullptr;
  OCRC_TRY(find(network, true, index, port));
  Sizes sizes;
  OCRC_TRY(solve(network, inputs, sizes));
  return shape_of(*port, sizes, output);
}

Status run_network(Context& context, const Program& network, Span<const ocrc_tensor> inputs,
                   uint32_t halvings, Tensors& outputs) {
  Sizes sizes;
  OCRC_TRY(solve(*network.spec, inputs, sizes));
  OCRC_TRY(network.admit(sizes.cells));
  Run run(context, network, outputs);
  OCRC_TRY(run.shape_tensors(inputs, sizes, outputs));
  const uint64_t pass_cells =
      std::min<uint64_t>(std::min(network.max_cells, context.timely_cells(network)),
                         kPassBytes / network.bytes_per_cell);
  const auto items = static_cast<size_t>(sizes.items);
  const uint64_t fitting =
      network.spec->batched() ? std::min(pass_cells / sizes.cells, sizes.items) : 1;
  const auto pass_items = static_cast<size_t>(std::max<uint64_t>(fitting >> halvings, 1));
  for (size_t first = 0; first < items; first += pass_items) {
    OCRC_TRY(run.pass(sizes, first, std::min(pass_items, items - first)));
  }
  return run.finish(outputs);
}

}  // namespace ocrc::runtime
