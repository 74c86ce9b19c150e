#include "runtime/plan/network.h"

#include <algorithm>
#include <cstring>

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

uint32_t port_index(const fb::Program& network, bool output, uint32_t index) {
  for (uint32_t i = 0; i < network.ports()->size(); ++i) {
    if (network.ports()->Get(i)->output() == output && index-- == 0) return i;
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
  tensor = {sizeof(tensor), rank_of(port), {}, nullptr, 1};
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

// Where the items of one pass lie in the caller's tensor, in floats. In the port they are dense.
struct Slice {
  size_t runs;  // more than one where the batch is not the outermost dimension
  size_t length;
  size_t start;
  size_t stride;
};

Slice slice_of(const fb::Port& port, const ocrc_tensor& tensor, size_t first, size_t items) {
  size_t runs = 1;
  for (uint32_t i = 0; i < tensor.rank; ++i) {
    const fb::Dimension& dimension = *port.shape()->Get(i);
    if (dimension.per() == fb::Per::Item) {
      const size_t stride = tensor.count / runs;
      const size_t item = stride / (tensor.shape[i] / dimension.count());
      return {runs, items * item, first * item, stride};
    }
    runs *= tensor.shape[i];
  }
  return {1, tensor.count, 0, 0};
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
        const ocrc_tensor& given = inputs[used++];
        if (given.data == nullptr || given.count != tensor.count) {
          return fail(OCRC_INVALID_ARGUMENT,
                      "input \"%s\" has %zu values, but its shape needs %zu. Set data and count.",
                      port->name()->c_str(), given.data != nullptr ? given.count : 0, tensor.count);
        }
        tensor.data = given.data;
      }
      OCRC_TRY(tensors_.push(tensor));
    }
    OCRC_TRY(outputs.values.resize(output_values));
    outputs.tensors.clear();
    const float* next = outputs.values.data();
    for (uint32_t i = 0; i < tensors_.size(); ++i) {
      if (!spec(i).output()) continue;
      tensors_[i].data = next;
      next += tensors_[i].count;
      OCRC_TRY(outputs.tensors.push(tensors_[i]));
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

 private:
  [[nodiscard]] const fb::Port& spec(uint32_t port) const {
    return *network_.spec->ports()->Get(port);
  }

  Status copy(bool outputs, size_t first, size_t items) {
    Ports& ports = context_.ports(network_);
    for (uint32_t i = 0; i < tensors_.size(); ++i) {
      if (spec(i).output() != outputs) continue;
      const Slice slice = slice_of(spec(i), tensors_[i], first, items);
      const size_t bytes = slice.length * sizeof(float);
      if (slice.runs * bytes > evaluate(*spec(i).bytes(), ports.batch())) {
        return fail(OCRC_BAD_PLAN,
                    "the plan is damaged: port \"%s\" is smaller than its shape. Compile it again.",
                    spec(i).name()->c_str());
      }
      uint8_t* input = outputs ? nullptr : ports.input(i);
      for (size_t run = 0; run < slice.runs; ++run) {
        const float* host = tensors_[i].data + slice.start + run * slice.stride;
        if (outputs) {
          std::memcpy(const_cast<float*>(host), ports.output(i) + run * bytes, bytes);
        } else {
          std::memcpy(input + run * bytes, host, bytes);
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
                    [&](const fb::Port* port) { return port->output() == output; }));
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
  return OCRC_OK;
}

}  // namespace ocrc::runtime
