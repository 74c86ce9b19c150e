#include "compiler/backends/vulkan/kernel_writer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

#include "compiler/error.h"

namespace ocrc::compiler {

namespace {

fb::Descriptor texels_of(bool half) {
  return half ? fb::Descriptor::HalfTexels : fb::Descriptor::FloatTexels;
}

}  // namespace

Literal::Literal(float value)
    : text(std::isfinite(value)
               ? formatted("({:.9e})", value)
               : formatted("uintBitsToFloat({}u)", std::bit_cast<uint32_t>(value))) {}

Literal::Literal(Pair pair) : text(formatted("uvec2({}, {})", pair[0], pair[1])) {}

Literal::Literal(Dim dim, std::string_view granules)
    : text(formatted("({}u{}{}{})", dim.count, dim.ragged ? " * " : "", dim.ragged ? granules : "",
                     dim.cross ? " * geometry.cross_granules" : "")) {}

KernelWriter::KernelWriter(const Graph& graph, const Target& target, Storage& storage,
                           const Tensor& shape)
    : graph_(&graph), target_(&target), storage_(&storage) {
  define({{"ROWS", static_cast<int>(shape.rows.count)},
          {"COLUMNS", shape.columns},
          {"RAGGED", shape.rows.ragged},
          {"BATCHED", graph.batched},
          {"QUICK_GELU", shape.half},
          {"IEEE_HALF", target.ieee_half},
          {"TEXEL_READS", target.texel_reads},
          {"GRID_FOLD", static_cast<int>(fb::GridLimit::Fold)}});
}

void KernelWriter::define(const Definitions& definitions) {
  for (const auto& [name, value] : definitions) definitions_[name] = value.text;
}

void KernelWriter::include(std::string_view file) { body_ += formatted("#include \"{}\"\n", file); }

void KernelWriter::instantiate(std::string_view file, std::string_view prefix,
                               const Definitions& parameters) {
  body_ += formatted("#define SELF(name) {}_##name\n", prefix);
  for (const auto& [name, value] : parameters) {
    body_ += formatted("#define {} {}\n", name, value.text);
  }
  include(file);
  for (const auto& [name, value] : parameters) {
    body_ += formatted("#undef {}\n", name.substr(0, name.find('(')));
  }
  body_ += "#undef SELF\n";
}

void KernelWriter::bind_tensor(TensorId id, const std::string& name, bool written) {
  const Placement placement = storage_->place(id);
  instantiate("parts/tensor.glsl", name,
              {{"BINDING", static_cast<int>(kStandardBindings + kernel_.buffers.size())},
               {"HALF", tensor(id).half},
               {"WRITTEN", written},
               {"PIXEL_GROUPS", placement.pixel_groups},
               {"FIRST_GROUP", placement.first_group}});
  kernel_.buffers.push_back(
      {fb::Space::Arena, placement.buffer, written,
       target_->texel_reads && !written ? texels_of(tensor(id).half) : fb::Descriptor::Storage});
  kernel_.uses_half = kernel_.uses_half || tensor(id).half;
  kernel_.bytes_per_cell += static_cast<double>(bytes_per_cell(tensor(id)));
}

std::string KernelWriter::bind_input(TensorId id, const std::string& name) {
  const auto [entry, added] =
      inputs_.emplace(id, name.empty() ? formatted("operand{}", inputs_.size()) : name);
  if (!added) {
    // A node may read one tensor in two roles.
    for (const char* function : {"load", "element"}) {
      if (!name.empty() && name != entry->second)
        body_ += formatted("#define {0}_{2} {1}_{2}\n", name, entry->second, function);
    }
    return entry->second;
  }
  const std::vector<TensorId> pieces = graph_->pieces(id);
  if (pieces.size() == 1) {
    bind_tensor(id, entry->second, false);
  } else {
    const std::string left = bind_input(pieces[0]);
    const std::string right = bind_input(pieces[1]);
    instantiate("parts/joined_tensor.glsl", entry->second,
                {{"HALF", tensor(id).half},
                 {"LEFT(name)", left + "_##name"},
                 {"RIGHT(name)", right + "_##name"},
                 {"LEFT_GROUPS", tensor(pieces[0]).groups()}});
  }
  return entry->second;
}

void KernelWriter::bind_output(TensorId id) { bind_tensor(id, "output", true); }

void KernelWriter::bind(BufferUse use, std::string_view declaration) {
  const size_t binding = kStandardBindings + kernel_.buffers.size();
  body_ += formatted("layout(binding = {0}) {1} buffer Buffer{0} {{ {2}; }};\n", binding,
                     use.written ? "writeonly" : "readonly", declaration);
  kernel_.buffers.push_back(use);
}

std::string KernelWriter::weight_reader(bool half) {
  if (!target_->texel_reads) return half ? "half_weights" : "float_weights";
  instantiate(
      "parts/weight_texels.glsl", "texel",
      {{"BINDING", static_cast<int>(kStandardBindings + kernel_.buffers.size())}, {"HALF", half}});
  kernel_.buffers.push_back({fb::Space::Weights, 0, false, texels_of(half)});
  return "texel_weights";
}

int KernelWriter::add_bytes(const void* data, size_t size) {
  const size_t at = kernel_.constants.size();
  kernel_.constants.resize(at + round_up<size_t>(size, kWordBytes));
  if (size > 0) std::memcpy(&kernel_.constants[at], data, size);
  return take_words(size);
}

int KernelWriter::take_words(size_t bytes) {
  const size_t at = kernel_.weight_bytes;
  kernel_.weight_bytes += round_up<size_t>(bytes, kWordBytes);
  return static_cast<int>(at / kWordBytes);
}

int KernelWriter::add_floats(std::span<const float> values, size_t padded_size) {
  std::vector<float> padded(round_up<size_t>(std::max(values.size(), padded_size), kGroupChannels));
  std::ranges::copy(values, padded.begin());
  return add_bytes(padded.data(), padded.size() * sizeof(float));
}

int KernelWriter::add_weights(const std::vector<float>& matrix, std::vector<uint32_t> order,
                              bool half) {
  kernel_.uses_half = kernel_.uses_half || half;
  order.resize(round_up<size_t>(order.size(), kGroupChannels), kPadding);
  const size_t bytes = order.size() * (half ? sizeof(uint16_t) : sizeof(float));
  kernel_.arrangements.push_back({kernel_.constants.size(), &matrix, half, std::move(order)});
  return take_words(bytes);
}

int KernelWriter::add_integers(std::span<const int> values) {
  return add_bytes(values.data(), values.size_bytes());
}

int KernelWriter::add_matrices(const std::vector<float>& values, int rows, int padded_rows,
                               int columns, bool half) {
  const size_t row_count = values.size() / columns;
  const size_t stride = round_up(columns, kGroupChannels);
  std::vector<uint32_t> order(row_count / rows * padded_rows * stride, kPadding);
  for (size_t row = 0; row < row_count; ++row) {
    uint32_t* first = &order[(row / rows * padded_rows + row % rows) * stride];
    std::iota(first, first + columns, static_cast<uint32_t>(row * columns));
  }
  return add_weights(values, std::move(order), half);
}

Kernel KernelWriter::finish(std::string family, int threads) && {
  // A binding cannot be empty.
  if (kernel_.weight_bytes == 0) add_integers(std::array{0});
  const bool uniform = target_->uniform_weights && !kernel_.uses_matrix &&
                       kernel_.weight_bytes <= static_cast<size_t>(fb::UniformLimit::Bytes);
  if (uniform) kernel_.weights_descriptor = fb::Descriptor::Uniform;
  define({{"WORKGROUP", threads},
          {"UNIFORM_WORDS", uniform ? static_cast<int>(kernel_.weight_bytes) / kWordBytes : 0},
          {"HALF_ARITHMETIC", kernel_.uses_half && target_->float16_arithmetic},
          {"USES_HALF", kernel_.uses_half},
          {"USES_MATRIX", kernel_.uses_matrix}});
  kernel_.source = "#version 450\n";
  for (const auto& [name, value] : definitions_) {
    kernel_.source += formatted("#define {} {}\n", name, value);
  }
  for (const char* part : {"common", "math", "place"}) {
    kernel_.source += formatted("#include \"parts/{}.glsl\"\n", part);
  }
  include(family + ".comp");
  kernel_.source += body_;
  kernel_.family = std::move(family);
  kernel_.threads = threads;

  return std::move(kernel_);
}

}  // namespace ocrc::compiler
