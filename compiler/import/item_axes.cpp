#include "compiler/import/item_axes.h"

#include <algorithm>

#include "compiler/error.h"

namespace ocrc::compiler {
namespace {

using MaybeAxis = std::optional<int>;

MaybeAxis item_axis(const Site& site, size_t input) {
  const auto& axes = site.scope().item_axes;
  const auto found = site.has(input) ? axes.find(site.node().inputs[input]) : axes.end();
  return found != axes.end() ? MaybeAxis(found->second) : std::nullopt;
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
    } else if (const MaybeAxis axis = item_axis(site, i)) {
      if (node.type != "Shape" && node.type != "Size") return;
      Shape shape = site.shape(i);
      shape[*axis].count *= 2;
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

MaybeAxis after_reshape(const Site& site, int axis, const Shape& result) {
  const Shape sizes = site.sizes(1);
  auto found = std::ranges::find(sizes, Dim{-1});
  if (axis < std::ssize(sizes) && sizes[axis].is(0)) found = sizes.begin() + axis;
  if (const Constant* other = for_two_items(site, 1)) {
    found = std::ranges::mismatch(sizes, other->integers).in1;
  }
  // With every size written out, the model runs only with a batch of one.
  if (found == sizes.end()) return 0;
  const auto moved = static_cast<int>(found - sizes.begin());
  const auto before = [](const Shape& shape, int end) {
    return product({shape.begin(), shape.begin() + end}).count;
  };
  const Shape shape = site.shape(0);
  const bool overlap = before(shape, axis) <= before(result, moved + 1) &&
                       before(result, moved) <= before(shape, axis + 1);
  return overlap ? MaybeAxis(moved) : std::nullopt;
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

// Where an input's items lie in a result. Empty if they are mixed, or cannot be followed.
MaybeAxis follow(const Site& site, size_t input, int axis, const Shape& result) {
  const OnnxNode& node = site.node();
  const Shape shape = unpadded_shape(site.builder(), site.value(input));
  const int rank = static_cast<int>(shape.size());
  if (node.type == "Reshape") return after_reshape(site, axis, result);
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

// Returns false if the node mixes items.
bool note_axes(const Site& site) {
  const OnnxNode& node = site.node();
  Scope& scope = site.scope();
  const bool takes_sizes = node.type == "Reshape" || node.type == "Expand" ||
                           node.type == "Resize" || node.type == "Slice";
  for (const std::string& name : node.outputs) {
    if (!scope.needed.contains(name) || !scope.values.contains(name) ||
        as_constant(scope.values.at(name)) != nullptr)
      continue;
    const Shape result = unpadded_shape(scope.builder, scope.values.at(name));
    for (size_t i = 0; i < (node.type == "CastLike" ? 1 : node.inputs.size()); ++i) {
      const Constant* other = for_two_items(site, i);
      if (other != nullptr && !takes_sizes && other->shape == site.constant(i).shape) return false;
      const MaybeAxis axis = item_axis(site, i);
      if (!axis) continue;
      const MaybeAxis moved = follow(site, i, *axis, result);
      if (!moved || scope.item_axes.emplace(name, *moved).first->second != *moved) return false;
    }
  }
  return true;
}

}  // namespace

void import_following_items(const Site& site, const std::function<void(const Site&)>& import) {
  Builder& builder = site.builder();
  MaybeAxis axis;
  for (size_t i = 0; i < site.node().inputs.size() && !axis; ++i) axis = item_axis(site, i);
  builder.set_item_axis(axis);
  import(site);
  // An If passes on what its branch's nodes found.
  if (site.scope().item_axes.empty() || !site.node().graphs.empty()) return;
  if (!note_axes(site)) builder.note_items_are_mixed();
  if (!site.node().outputs.empty() && site.has_defined(0) &&
      as_constant(site.scope().values.at(site.node().outputs[0])) != nullptr) {
    double_batch(site, import);
  }
}

}  // namespace ocrc::compiler
