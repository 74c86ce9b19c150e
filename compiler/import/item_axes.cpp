#include "compiler/import/item_axes.h"

#include <algorithm>

#include "compiler/error.h"

namespace ocrc::compiler {
namespace {

using MaybeAxis = std::optional<int>;
using MaybeItems = std::optional<ItemAxis>;

MaybeItems items_of(const Site& site, size_t input) {
  const auto& axes = site.scope().item_axes;
  const auto found = site.has(input) ? axes.find(site.node().inputs[input]) : axes.end();
  return found != axes.end() ? MaybeItems(found->second) : std::nullopt;
}

// An open size has no room for padding, which never moves the items' axis.
Shape unpadded_shape(Builder& builder, const Value& value) {
  const auto* padded = std::get_if<Padded>(&value);
  return padded != nullptr ? padded->view.shape() : shape_of(builder, value);
}

// Null unless the input is a constant that depends on the batch size.
const Constant* for_two_items(const Site& site, size_t input) {
  const auto& values = site.scope().for_two_items;
  const auto found = site.has(input) ? values.find(site.node().inputs[input]) : values.end();
  return found != values.end() ? as_constant(found->second) : nullptr;
}

// Works a node of shape arithmetic out again, for a batch of two.
void double_batch(const Site& site, const std::function<void(const Site&)>& import) {
  Scope& scope = site.scope();
  const OnnxNode& node = site.node();
  Scope doubled{scope.opset, scope.builder};
  bool depends = false;
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (!site.has(i)) continue;
    Value& value = doubled.values[node.inputs[i]] = site.value(i);
    if (const Constant* other = for_two_items(site, i)) {
      value = constant_value(*other);
      depends = true;
    } else if (const MaybeItems items = items_of(site, i)) {
      if (node.type != "Shape" && node.type != "Size") return;
      Shape shape = site.shape(i);
      shape[items->axis].count *= 2;
      value = Nowhere{shape};
      depends = true;
    }
  }
  if (!depends) return;
  try {
    import(Site(node, doubled));
  } catch (const UserError&) {
    return;  // the model runs only with a batch of one
  }
  for (const std::string& name : node.outputs) {
    const Constant* two =
        doubled.values.contains(name) ? as_constant(doubled.values.at(name)) : nullptr;
    const Constant* one = two != nullptr ? as_constant(scope.values.at(name)) : nullptr;
    if (one != nullptr && *one != *two) scope.for_two_items[name] = doubled.values.at(name);
  }
}

// As a class token is when it is expanded to the batch's size, and a table cut to that size is not.
bool is_alike_for_all_items(const Constant& one, const Constant& two) {
  const auto axis = std::ranges::mismatch(one.shape, two.shape).in1 - one.shape.begin();
  if (axis == one.rank()) return false;
  Ints shape = one.shape;
  shape[axis] *= 2;
  const auto repeated = [&](bool whole) {
    return one.gather(shape, [&](Ints position) {
      position[axis] = whole ? position[axis] % one.shape[axis] : position[axis] / 2;
      return flat_index(one.shape, position);
    });
  };
  return shape == two.shape && (two == repeated(true) || two == repeated(false));
}

// The axis of a Reshape's result that takes up a larger batch. Empty if every size is written out.
MaybeAxis growing_axis(const Site& site, int axis) {
  const Shape sizes = site.sizes(1);
  auto found = std::ranges::find(sizes, Dim{-1});
  if (axis < std::ssize(sizes) && sizes[axis].is(0)) found = sizes.begin() + axis;
  if (const Constant* other = for_two_items(site, 1)) {
    found = std::ranges::mismatch(sizes, other->integers).in1;
  }
  return found != sizes.end() ? MaybeAxis(found - sizes.begin()) : std::nullopt;
}

// Whether a larger batch would change none of an Expand's sizes but this one, counted from the end.
bool grows_only_at(const Site& site, int64_t from_end) {
  const Constant* other = for_two_items(site, 1);
  if (other == nullptr) return true;
  Shape sizes = site.sizes(1);
  if (const int64_t at = std::ssize(sizes) - from_end;
      at >= 0 && sizes.size() == other->integers.size()) {
    sizes[at] = other->integers[at];
  }
  return sizes == other->integers;
}

MaybeAxis after_squeezing(const Site& site, int axis, size_t rank, bool removes) {
  Ints axes = site.list("axes", 1).value_or(Ints{axis});
  for (int64_t& listed : axes) listed = resolve_axis(listed, rank);
  std::ranges::sort(axes);
  if (!removes) {
    for (const int64_t added : axes) axis += added <= axis ? 1 : 0;
    return axis;
  }
  const auto next = std::ranges::lower_bound(axes, axis);
  if (next != axes.end() && *next == axis) return std::nullopt;
  return axis - static_cast<int>(next - axes.begin());
}

MaybeAxis moved_axis(const Site& site, size_t input, int axis, const Shape& shape,
                     const Shape& result) {
  const OnnxNode& node = site.node();
  const int rank = static_cast<int>(shape.size());
  if (node.type == "Reshape") return growing_axis(site, axis);
  if (node.type == "Squeeze") return after_squeezing(site, axis, rank, true);
  if (node.type == "Unsqueeze") return after_squeezing(site, axis, result.size(), false);
  if (node.type == "Flatten") {
    const int64_t split = node.integer("axis", 1);
    return axis < (split < 0 ? split + rank : split) ? 0 : 1;
  }
  if (node.type == "Transpose") {
    const Ints order = node.integers("perm");
    return order.empty() ? rank - 1 - axis
                         : static_cast<int>(std::ranges::find(order, axis) - order.begin());
  }
  if ((node.type == "MatMul" || node.type == "Gemm") && input < 2) {
    if (node.integer(input == 0 ? "transA" : "transB", 0) != 0 && rank > 1 && axis >= rank - 2) {
      axis = axis == rank - 1 ? rank - 2 : rank - 1;
    }
    if (axis == std::max(rank - 1 - static_cast<int>(input), 0)) return std::nullopt;
    return axis + std::max(static_cast<int>(result.size()) - rank, 0);
  }
  const int added = static_cast<int>(result.size()) - rank;
  int moved = axis + added;
  if (node.type == "Gather") {
    if (axis < resolve_axis(node.integer("axis", 0), rank)) moved = axis;
  } else if (added < 0) {
    if (axis != 0) return std::nullopt;
    moved = 0;
  }
  const bool kept = moved >= 0 && moved < std::ssize(result) && result[moved] == shape[axis];
  return kept ? MaybeAxis(moved) : std::nullopt;
}

// Where an input's items lie in a result. Empty if they are mixed, or cannot be followed.
MaybeItems follow(const Site& site, size_t input, ItemAxis items, const Shape& result) {
  const Shape shape = unpadded_shape(site.builder(), site.value(input));
  const MaybeAxis moved = moved_axis(site, input, items.axis, shape, result);
  if (!moved || *moved >= std::ssize(result)) return std::nullopt;
  if (site.node().type == "Expand" && !grows_only_at(site, std::ssize(result) - *moved)) {
    return std::nullopt;
  }
  if (site.node().type != "Reshape" && site.node().type != "Flatten") {
    return ItemAxis{*moved, items.outer};
  }
  // As many positions must come before the items as did.
  const auto outer = divide(product({shape.begin(), shape.begin() + items.axis}) * items.outer,
                            product({result.begin(), result.begin() + *moved}));
  return outer && divide(result[*moved], *outer) ? MaybeItems({*moved, *outer}) : std::nullopt;
}

// Returns false if the node mixes items.
bool note_axes(const Site& site) {
  const OnnxNode& node = site.node();
  Scope& scope = site.scope();
  const bool takes_sizes = node.type == "Reshape" || node.type == "Expand" || node.type == "Resize";
  for (const std::string& name : node.outputs) {
    if (!scope.needed.contains(name) || !scope.values.contains(name) ||
        as_constant(scope.values.at(name)) != nullptr)
      continue;
    const Shape result = unpadded_shape(scope.builder, scope.values.at(name));
    for (size_t i = 0; i < (node.type == "CastLike" ? 1 : node.inputs.size()); ++i) {
      const Constant* other = for_two_items(site, i);
      if (other != nullptr && !takes_sizes && !is_alike_for_all_items(site.constant(i), *other)) {
        return false;
      }
      const MaybeItems items = items_of(site, i);
      if (!items) continue;
      const MaybeItems moved = follow(site, i, *items, result);
      if (!moved || scope.item_axes.emplace(name, *moved).first->second != *moved) return false;
    }
  }
  return true;
}

}  // namespace

void import_following_items(const Site& site, const std::function<void(const Site&)>& import) {
  Builder& builder = site.builder();
  Scope& scope = site.scope();
  MaybeItems items;
  for (size_t i = 0; i < site.node().inputs.size() && !items; ++i) items = items_of(site, i);
  builder.set_item_axis(items ? MaybeAxis(items->axis) : std::nullopt);
  import(site);
  if (site.node().type == "Reshape" && items && !growing_axis(site, items->axis)) {
    // The model runs only with a batch of one, and so says nothing of more items.
    scope.item_axes.clear();
    scope.for_two_items.clear();
  }
  if (scope.item_axes.empty()) return;
  // An If passes on what its branch's nodes found, unless another batch would take the other one.
  if (site.node().type == "If") {
    if (for_two_items(site, 0) != nullptr) builder.note_items_are_mixed();
    return;
  }
  if (!note_axes(site)) builder.note_items_are_mixed();
  if (!site.node().outputs.empty() && site.has_defined(0) &&
      as_constant(scope.values.at(site.node().outputs[0])) != nullptr) {
    double_batch(site, import);
  }
}

bool lists_items_in_turn(const Scope& scope, const std::string& name) {
  if (scope.item_axes.contains(name)) return scope.item_axes.at(name).axis == 0;
  return !scope.for_two_items.contains(name) ||
         is_alike_for_all_items(*as_constant(scope.values.at(name)),
                                *as_constant(scope.for_two_items.at(name)));
}

}  // namespace ocrc::compiler
