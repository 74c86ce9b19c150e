// MatMul and Gemm: a 1x1 convolution, attention, or a batched product, in that order of choice.
#include <algorithm>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"
#include "compiler/import/products.h"
#include "compiler/import/rearrange.h"
#include "compiler/import/reductions.h"

namespace ocrc::compiler {
namespace {

View swap_last_axes(View view) {
  std::swap(view.axes[view.rank() - 1], view.axes[view.rank() - 2]);
  return view;
}

View multiply_by_weights(Builder& builder, const View& input, const Constant& weights) {
  const int last = input.rank() - 1;
  if (last < 0 || !input.shape()[last].is(weights.shape[0])) {
    fail("shapes {} and {} cannot be multiplied.\n  Check the input's size.",
         to_string(input.shape()), to_string(weights.dims()));
  }
  const View view = builder.with_channels(input, last, last + 1);
  if (weights.size() == 0) fail("its weights are empty.\n  Export the model without it.");
  const auto outputs = static_cast<int>(weights.shape[1]);
  const TensorId id =
      builder.append(Conv{{}, weights.as_floats(), std::vector<float>(outputs)}, {view.tensor},
                     builder.tensor(view.tensor).with_channels(outputs));
  return builder.replace_channels(view, last, id);
}

// True for [heads..., steps, features], where the steps are the pixels and the rest channels.
bool is_sequence(const Builder& builder, const View& view) {
  const int steps = view.rank() - 2;
  return only_channels(view.factors(0, steps)) && only_pixels(view.axes[steps]) &&
         only_channels(view.axes[steps + 1]) && view.covers_pixels(builder.tensor(view.tensor));
}

std::optional<View> attend(Builder& builder, const Product& scores, const View& values) {
  const std::array parts{scores.left, swap_last_axes(scores.right), values};
  const int steps = values.rank() - 2;
  for (const View& part : parts) {
    if (part.shape() != values.shape() || !is_sequence(builder, part) ||
        part.axes[steps] != values.axes[steps]) {
      return std::nullopt;
    }
  }
  const Shape shape = values.shape();
  const auto features = static_cast<int>(shape.back().count);
  const Attention attention{static_cast<int>(product({shape.begin(), shape.begin() + steps}).count),
                            round_up(features, kGroupChannels),
                            scores.scale * parts[0].scale * parts[1].scale};
  const Tensor pixels = builder.tensor(values.tensor);
  const int width = attention.heads * attention.head_size;

  // The channels of each part, head by head, with zeros to fill each head's last group.
  std::array<std::vector<int>, 3> sources;
  for (size_t i = 0; i < parts.size(); ++i) {
    Factors factors = parts[i].factors(0, steps);
    std::ranges::copy(parts[i].axes[steps + 1], std::back_inserter(factors));
    for (const int channel : channels_reached(factors, parts[i].offset[kChannel])) {
      sources[i].push_back(channel);
      if (std::ssize(sources[i]) % attention.head_size == features) {
        sources[i].resize(round_up<size_t>(sources[i].size(), attention.head_size), -1);
      }
    }
  }
  TensorId packed = kNoTensor;
  if (parts[0].tensor == values.tensor && parts[1].tensor == values.tensor) {
    std::vector<int> all;
    for (const auto& part : sources) std::ranges::copy(part, std::back_inserter(all));
    packed = builder.select(values.tensor, all);
  } else {
    std::vector<TensorId> inputs;
    for (size_t i = 0; i < parts.size(); ++i) {
      inputs.push_back(builder.select(parts[i].tensor, sources[i]));
    }
    packed = builder.append(Concat{}, inputs, pixels.with_channels(3 * width));
  }

  View result = values;
  result.tensor = builder.append(attention, {packed}, pixels.with_channels(width));
  result.offset = {};
  int64_t stride = width;
  for (int axis = 0; axis < steps; ++axis) {
    for (Factor& factor : result.axes[axis]) factor.stride = stride /= factor.extent.count;
  }
  result.axes.back() = view_of(result.tensor, pixels.with_channels(features), {kChannel}).axes[0];
  return result;
}

// Either operand may be a vector.
Value multiply_any(Builder& builder, const Value& first, const Value& second) {
  const Shape left = shape_of(builder, first);
  const Shape right = shape_of(builder, second);
  if (left.empty() || right.empty()) fail("its operands must not be scalars.");
  if (left.size() > 1 && right.size() > 1) return multiply(builder, first, second);
  const Value result =
      multiply(builder, left.size() > 1 ? first : reshape(builder, first, {{}, left[0]}),
               right.size() > 1 ? second : reshape(builder, second, {right[0], {}}));
  Shape shape = shape_of(builder, result);
  if (left.size() == 1) shape.erase(shape.end() - 2);
  if (right.size() == 1) shape.pop_back();
  return reshape(builder, result, shape);
}

void import_matmul(const Site& site) {
  site.define(multiply_any(site.builder(), site.value(0), site.value(1)));
}

void import_gemm(const Site& site) {
  Builder& builder = site.builder();
  const auto operand = [&](size_t input, const std::string& transposed) {
    const auto rank = static_cast<int>(site.shape(input).size());
    if (rank < 2 || site.node().integer(transposed, 0) == 0) return site.value(input);
    return transpose(builder, site.value(input), swapping(rank - 2, rank - 1, rank));
  };
  const Value left = operand(0, "transA");
  Formula result(&builder, multiply_any(builder, left, operand(1, "transB")));
  result = result.then(Function::kMul, site.node().real("alpha", 1));
  if (const float beta = site.node().real("beta", 1); site.has(2) && beta != 0) {
    result = result.then(Function::kAdd, Formula(site, 2).then(Function::kMul, beta).value);
  }
  site.define(result.value);
}

}  // namespace

Value multiply(Builder& builder, const Value& left, const Value& right) {
  if (const Constant* weights = as_constant(right); weights != nullptr && weights->rank() == 2) {
    return multiply_by_weights(builder, settle(builder, left), *weights);
  }
  View b = settle(builder, right);
  if (const auto* scores = std::get_if<Product>(&left);
      scores != nullptr && scores->softmax && b.rank() >= 2) {
    if (auto attended = attend(builder, *scores, b)) return *std::move(attended);
  }
  View a = settle(builder, left);
  if (a.shape().back() != b.shape()[b.rank() - 2]) {
    fail("shapes {} and {} cannot be multiplied.", to_string(a.shape()), to_string(b.shape()));
  }
  const auto leading = [](const View& view) {
    Shape shape = view.shape();
    shape.resize(shape.size() - 2);
    return shape;
  };
  const Shape batch = broadcast_shape(leading(a), leading(b));
  for (View* view : {&a, &b}) {
    Shape shape = batch;
    shape.push_back(view->shape()[view->rank() - 2]);
    shape.push_back(view->shape().back());
    *view = view->expanded(shape);
  }
  return Product{a, b};
}

View settle_product(Builder& builder, const Product& product) {
  const View columns = swap_last_axes(product.right);
  Ints sizes = fixed_sizes(product.left.shape());
  const int rank = product.left.rank();
  const auto depth = static_cast<int>(sizes.back());
  const Dim batch{element_count({sizes.begin(), sizes.end() - 2})};
  const Dim m{sizes[rank - 2]};
  const Dim n{fixed_sizes(columns.shape())[rank - 2]};
  const TensorId left = builder.copy(product.left, {batch, m, depth});
  const TensorId right = builder.copy(columns, {batch, n, depth});
  const Tensor output{batch, m, static_cast<int>(n.count)};
  const TensorId id = builder.append(MatMul{}, {left, right}, output);

  Shape shape = product.left.shape();
  shape.back() = n;
  View view = builder.row_major_view(id, shape);
  view.scale = product.scale * product.left.scale * product.right.scale;
  if (!product.softmax) return view;
  return normalise(builder, view, rank - 1, rank, {AcrossChannels::Kind::kSoftmax});
}

OperatorTable product_operators() {
  return {
      {"Einsum", {import_einsum, "equation=any", "No diagonals.", Operator::Kind::kFolded}},
      {"Gemm", {import_gemm, "alpha beta transA transB"}},
      {"MatMul",
       {import_matmul, "",
        "Of two tensors that are not constant: self-attention, or fixed sizes."}},
  };
}

}  // namespace ocrc::compiler
