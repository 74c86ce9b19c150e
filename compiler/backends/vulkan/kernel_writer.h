// Assembles one kernel: definitions, bindings, weights, generated functions and included files.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/schedule/fusion.h"
#include "compiler/schedule/storage.h"

namespace ocrc::compiler {

// The value of a #define.
struct Literal {
  std::string text;

  Literal(std::string value) : text(std::move(value)) {}
  Literal(const char* value) : text(value) {}
  Literal(bool value) : text(value ? "1" : "0") {}
  Literal(int value) : text(std::to_string(value)) {}
  Literal(float value);
  Literal(Pair pair);
  // An open size, where every item has `granules` granules.
  Literal(Dim dim, std::string_view granules = "ITEM_GRANULES");
};

using Definitions = std::vector<std::pair<std::string, Literal>>;

class KernelWriter {
 public:
  // `shape` is the tensor whose pixels the kernel walks.
  KernelWriter(const Graph& graph, const Target& target, Storage& storage, const Tensor& shape);

  [[nodiscard]] const Graph& graph() const { return *graph_; }
  [[nodiscard]] const Target& target() const { return *target_; }
  [[nodiscard]] Storage& storage() const { return *storage_; }
  [[nodiscard]] const Tensor& tensor(TensorId id) const { return graph_->tensors[id]; }
  Kernel& kernel() { return kernel_; }

  // These hold for the whole source, wherever they are made.
  void define(const Definitions& definitions);
  void write(std::string_view text) { body_ += text; }
  void include(std::string_view file);
  // Includes a template, whose SELF(name) becomes prefix_name.
  void instantiate(std::string_view file, std::string_view prefix, const Definitions& parameters);

  // Returns the prefix of the tensor's functions, which is `name` unless it is bound already.
  std::string bind_input(TensorId id, const std::string& name = "");
  void bind_output(TensorId id);
  // `declaration` is the block's one member, such as "float port[]".
  void bind(BufferUse use, std::string_view declaration);

  // Names the function that reads a group of weights in the way that suits the target. Call it
  // once.
  std::string weight_reader(bool half);

  // Each returns the offset, in words, of what it adds to the weights.
  int add_floats(std::span<const float> values, size_t padded_size = 0);
  // `order` lists elements of `matrix`, which must outlive the kernel.
  int add_weights(const std::vector<float>& matrix, std::vector<uint32_t> order, bool half);
  int add_integers(std::span<const int> values);
  // Pads `rows` to `padded_rows` in each of the matrices, and every row to whole groups.
  int add_matrices(const std::vector<float>& values, int rows, int padded_rows, int columns,
                   bool half);

  Kernel finish(std::string family, int threads) &&;

 private:
  void bind_tensor(TensorId id, const std::string& name, bool written);
  int add_bytes(const void* data, size_t size);
  int take_words(size_t bytes);

  const Graph* graph_;
  const Target* target_;
  Storage* storage_;
  Kernel kernel_;
  std::map<std::string, std::string> definitions_;
  std::map<TensorId, std::string> inputs_;
  std::string body_;
};

}  // namespace ocrc::compiler
