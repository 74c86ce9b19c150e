#include "compiler/import/rearrange.h"

namespace ocrc::compiler {

Value reshape(Builder& builder, const Value& value, const Shape& shape) {
  const Constant* constant = as_constant(value);
  if (constant == nullptr) return builder.reshaped(settle(builder, value), shape);
  Constant result = *constant;
  result.shape = fixed_sizes(shape);
  return constant_value(std::move(result));
}

Value transpose(Builder& builder, const Value& value, const Ints& permutation) {
  const Constant* constant = as_constant(value);
  return constant != nullptr ? constant_value(constant->transposed(permutation))
                             : settle(builder, value).transposed(permutation);
}

Value expand(Builder& builder, const Value& value, const Shape& shape) {
  if (shape_of(builder, value) == shape) return value;
  if (const Constant* constant = as_constant(value)) {
    return constant_value(constant->broadcast_to(fixed_sizes(shape)));
  }
  // A view is never empty.
  if (product(shape).count == 0) return constant_value({fixed_sizes(shape)});
  return settle(builder, value).expanded(shape);
}

Value slice(Builder& builder, const Value& value, int axis, int64_t start, int64_t count,
            int64_t step) {
  if (as_constant(value) != nullptr || count == 0) {
    Ints indices;
    for (int64_t i = 0; i < count; ++i) indices.push_back(start + i * step);
    return pick(builder, value, axis, indices);
  }
  const View view = settle(builder, value);
  builder.note_axes_are_mixed(axis, axis + 1);
  if (const auto sliced = view.sliced(axis, start, count, step)) return *sliced;
  const View ordered = only_channels(view.axes[axis]) ? builder.with_channels(view, axis, axis + 1)
                                                      : builder.flattened(view, view.shape());
  return slice(builder, ordered, axis, start, count, step);
}

Value reversed(Builder& builder, const Value& value, int axis) {
  const Dim size = shape_of(builder, value)[axis];
  if (!size.open()) return slice(builder, value, axis, size.count - 1, size.count, -1);
  builder.note_axes_are_mixed(axis, axis + 1);
  View view = builder.whole(settle(builder, value));
  const Tensor tensor = builder.tensor(view.tensor);
  if (view.axes[axis] != Factors{{tensor.rows, kRow}}) fixed_sizes({size});
  view.tensor = builder.append(Reverse{}, {view.tensor}, tensor);
  return view;
}

Value pick(Builder& builder, const Value& value, int axis, const Ints& indices) {
  const Constant* constant = as_constant(value);
  if (constant == nullptr) builder.note_axes_are_mixed(axis, axis + 1);
  if (constant != nullptr || indices.empty()) {
    Ints shape = fixed_sizes(shape_of(builder, value));
    shape[axis] = std::ssize(indices);
    if (constant == nullptr) return constant_value({shape});
    return constant_value(constant->gather(shape, [&](Ints position) {
      position[axis] = indices[position[axis]];
      return flat_index(constant->shape, position);
    }));
  }
  if (indices.size() == 1) return slice(builder, value, axis, indices[0], 1);
  const View view = builder.with_channels(settle(builder, value), axis, axis + 1);
  return builder.replace_channels(view, axis,
                                  builder.select(view.tensor, {indices.begin(), indices.end()}));
}

Ints swapping(int first, int second, size_t rank) {
  Ints permutation = axes_from(0, rank);
  std::swap(permutation[first], permutation[second]);
  return permutation;
}

}  // namespace ocrc::compiler
