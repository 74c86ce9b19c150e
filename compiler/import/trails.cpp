#include "compiler/import/trails.h"

#include <algorithm>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/products.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

using MaybeAxis = std::optional<int>;
using MaybeTrail = std::optional<TrailAxis>;

// One trail at one node.
struct Trail {
  const Site& site;
  int id;

  [[nodiscard]] MaybeTrail axis_in(size_t input) const {
    if (!site.has(input) || !site.known(input).axes.contains(id)) return std::nullopt;
    return site.known(input).axes.at(id);
  }
  // Null unless the input is a constant that depends on the trail's length.
  [[nodiscard]] const Constant* doubled(size_t input) const {
    if (!site.has(input) || !site.known(input).doubled.contains(id)) return nullptr;
    return as_constant(site.known(input).doubled.at(id));
  }
};

bool is_one_of(const OnnxNode& node, std::initializer_list<std::string_view> types) {
  return std::ranges::count(types, node.type) > 0;
}

// An open size has no room for padding, which never moves the items' axis.
Shape unpadded_shape(Builder& builder, const Value& value) {
  const auto* padded = std::get_if<Padded>(&value);
  return padded != nullptr ? padded->view.shape() : shape_of(builder, value);
}

// Works a node of shape arithmetic out again, for a trail of twice the length.
void work_out_doubled(const Trail& trail, const Import& import) {
  const Site& site = trail.site;
  Scope& scope = site.scope();
  const OnnxNode& node = site.node();
  Scope doubled{scope.opset, scope.builder};
  doubled.needed.insert(node.outputs.begin(), node.outputs.end());
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (!site.has(i)) continue;
    Value& value = (doubled.values[node.inputs[i]] = {site.value(i), site.type(i)}).value;
    if (trail.doubled(i) != nullptr) {
      value = site.known(i).doubled.at(trail.id);
    } else if (const MaybeTrail along = trail.axis_in(i)) {
      if (!is_one_of(node, {"Shape", "Size"})) return;
      Shape shape = site.shape(i);
      shape[along->axis].count *= 2;
      value = Nowhere{shape};
    }
  }
  try {
    import(Site(node, doubled));
  } catch (const UserError&) {
    if (trail.id != kItems) throw;
    return;  // the model runs only with a batch of one
  }
  for (const std::string& name : node.outputs) {
    if (!doubled.values.contains(name) || !scope.values.contains(name)) continue;
    const Constant* two = as_constant(doubled.values.at(name).value);
    Known& known = scope.values.at(name);
    const Constant* one = two != nullptr ? as_constant(known.value) : nullptr;
    if (one != nullptr && *one != *two) known.doubled[trail.id] = doubled.values.at(name).value;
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
MaybeAxis growing_axis(const Trail& trail, int axis) {
  const Site& site = trail.site;
  const Shape sizes = site.sizes(1);
  auto found = std::ranges::find(sizes, Dim{-1});
  if (axis < std::ssize(sizes) && sizes[axis].is(0)) found = sizes.begin() + axis;
  if (const Constant* other = trail.doubled(1)) {
    found = std::ranges::mismatch(sizes, other->integers).in1;
  }
  return found != sizes.end() ? MaybeAxis(found - sizes.begin()) : std::nullopt;
}

// Whether a larger batch would change none of an Expand's sizes but this one, counted from the end.
bool grows_only_at(const Trail& trail, int64_t from_end) {
  const Site& site = trail.site;
  const Constant* other = trail.doubled(1);
  if (other == nullptr) return true;
  Shape sizes = site.sizes(1);
  if (const int64_t at = std::ssize(sizes) - from_end;
      at >= 0 && sizes.size() == other->integers.size()) {
    sizes[at] = other->integers[at];
  }
  return sizes == other->integers;
}

MaybeAxis after_squeezing(Ints axes, int axis, size_t rank, bool removes) {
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

// For the nodes in which some inputs are indices, lengths or states.
MaybeAxis moved_by_index(const Site& site, size_t input, size_t output, int axis, int rank) {
  const OnnxNode& node = site.node();
  const auto only_if = [](bool holds, int64_t moved) {
    return holds ? MaybeAxis(moved) : std::nullopt;
  };
  if (node.type == "Gather")
    return axis + resolve_axis(node.integer("axis", 0), site.shape(0).size());
  if (node.type == "GatherND") return only_if(axis + 1 < rank, axis);
  if (node.type == "ReverseSequence") return node.integer("batch_axis", 1);
  const bool batch_first = node.integer("layout", 0) != 0;
  return only_if(axis == (batch_first || input == 4 ? 0 : 1), batch_first   ? 0
                                                              : output == 0 ? 2
                                                                            : 1);
}

MaybeAxis moved_axis(const Trail& trail, size_t input, size_t output, int axis, const Shape& shape,
                     const Shape& result) {
  const Site& site = trail.site;
  const OnnxNode& node = site.node();
  const int rank = static_cast<int>(shape.size());
  if (node.type == "Reshape") return growing_axis(trail, axis);
  if (node.type == "Squeeze" || (node.type.starts_with("Reduce") && result.size() < shape.size()))
    return after_squeezing(site.list("axes", 1).value_or(Ints{axis}), axis, rank, true);
  if (node.type.starts_with("Arg") && result.size() < shape.size())
    return after_squeezing({node.integer("axis", 0)}, axis, rank, true);
  if (node.type == "Unsqueeze")
    return after_squeezing(site.list("axes", 1).value_or(Ints{}), axis, result.size(), false);
  if (node.type == "OneHot")
    return after_squeezing({node.integer("axis", -1)}, axis, result.size(), false);
  if (is_one_of(node, {"LSTM", "GRU", "RNN"}) ||
      (input == 1 && is_one_of(node, {"Gather", "GatherND", "ReverseSequence"})))
    return moved_by_index(site, input, output, axis, rank);
  if (node.type == "GatherND") return axis;
  if (node.type == "Einsum") {
    const Equation equation = equation_of(site);
    const size_t place = equation.output.find(equation.inputs.at(input)[axis]);
    return place != std::string::npos ? MaybeAxis(place) : std::nullopt;
  }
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

// Where an input's trail lies in a result. Empty if it is mixed, or cannot be followed.
MaybeTrail follow(const Trail& trail, size_t input, size_t output, TrailAxis along,
                  const Shape& result) {
  const Site& site = trail.site;
  const Shape shape = unpadded_shape(site.builder(), site.value(input));
  const MaybeAxis moved = moved_axis(trail, input, output, along.axis, shape, result);
  if (!moved || *moved >= std::ssize(result)) return std::nullopt;
  if (site.node().type == "Expand" && !grows_only_at(trail, std::ssize(result) - *moved)) {
    return std::nullopt;
  }
  if (!is_one_of(site.node(), {"Reshape", "Flatten"})) return TrailAxis{*moved, along.outer};
  // As many positions must come before the trail's as did.
  const auto outer = divide(product({shape.begin(), shape.begin() + along.axis}) * along.outer,
                            product({result.begin(), result.begin() + *moved}));
  return outer && divide(result[*moved], *outer) ? MaybeTrail({*moved, *outer}) : std::nullopt;
}

// A Slice of a counted axis starts a trail of its own.
bool is_counted_anew(const Trail& trail) {
  const MaybeTrail along = trail.axis_in(0);
  if (trail.id == kItems || trail.site.node().type != "Slice" || !along) return false;
  const Known& result = trail.site.scope().values.at(trail.site.node().outputs[0]);
  return std::any_of(result.axes.upper_bound(trail.id), result.axes.end(),
                     [&](const auto& entry) { return entry.second.axis == along->axis; });
}

// Returns false if the node mixes the trail's positions.
bool note_axes(const Trail& trail) {
  const Site& site = trail.site;
  const OnnxNode& node = site.node();
  Scope& scope = site.scope();
  if (is_counted_anew(trail)) return true;
  // What a gather mixes are axes of its data.
  for (size_t i = 0; i < (node.type.starts_with("Gather") ? 1 : node.inputs.size()); ++i) {
    const MaybeTrail along = trail.axis_in(i);
    if (!along) continue;
    if (site.builder().mixes(along->axis)) return false;
    break;
  }
  const bool takes_sizes = is_one_of(node, {"Reshape", "Expand", "Resize"});
  // Each item keeps a scale and a zero point of its own, for which no axis shows.
  for (size_t output = 0; output < (node.type == "DynamicQuantizeLinear" ? 1 : node.outputs.size());
       ++output) {
    if (!site.wants(output) || !site.has_defined(output)) continue;
    Known& known = scope.values.at(node.outputs[output]);
    if (as_constant(known.value) != nullptr) continue;
    const Shape result = unpadded_shape(scope.builder, known.value);
    for (size_t i = 0; i < (node.type == "CastLike" ? 1 : node.inputs.size()); ++i) {
      const Constant* other = trail.doubled(i);
      if (other != nullptr && !takes_sizes && !is_alike_for_all_items(site.constant(i), *other)) {
        return false;
      }
      MaybeTrail moved;
      if (const MaybeTrail along = trail.axis_in(i)) {
        moved = follow(trail, i, output, *along, result);
      } else if (other != nullptr && node.type == "Expand" && i == 1 && trail.id != kItems) {
        const Shape sizes = site.sizes(1);
        const auto from_end = sizes.end() - std::ranges::mismatch(sizes, other->integers).in1;
        if (grows_only_at(trail, from_end))
          moved = {static_cast<int>(std::ssize(result) - from_end)};
      } else {
        continue;
      }
      if (!moved || known.axes.emplace(trail.id, *moved).first->second != *moved) return false;
    }
  }
  return true;
}

void follow_trail(const Trail& trail, const Import& import) {
  const Site& site = trail.site;
  if (trail.id == kItems && site.node().type == "Reshape") {
    // The model may run only with a batch of one, and so say nothing of more items.
    const MaybeTrail along = trail.axis_in(0);
    if (along && !growing_axis(trail, along->axis)) site.scope().follows_items = false;
  }
  if (trail.id == kItems && !site.scope().follows_items) return;
  if (!note_axes(trail)) {
    if (trail.id == kItems) return site.builder().note_items_are_mixed();
    fail(
        "it works along an axis whose length is known only at run time.\n"
        "  End the model before this node, and do the rest in your program.");
  }
  if (site.has_defined(0) &&
      as_constant(site.scope().values.at(site.node().outputs[0]).value) != nullptr)
    work_out_doubled(trail, import);
}

// Whether a size that stands in for a count will do as this input.
bool takes_stand_in(const Site& site, size_t input) {
  if (is_one_of(site.node(), {"Reshape", "Expand"}) && input == 1) return true;
  for (size_t i = 0; i < site.node().inputs.size(); ++i) {
    if (site.has(i) && !site.is_constant(i)) return false;
  }
  return is_one_of(site.node(), {"Add", "Concat", "Identity", "Mul", "Shape", "Size", "Sub"}) ||
         (site.node().type == "Cast" && type_of(site.node().integer("to", 0)) != Type::kBool) ||
         (input == 0 &&
          is_one_of(site.node(), {"Gather", "Reshape", "Slice", "Squeeze", "Unsqueeze"}));
}

}  // namespace

void import_following_trails(const Site& site, const Import& import, bool composed) {
  Scope& scope = site.scope();
  const OnnxNode& node = site.node();
  std::map<std::string, Known> stand_ins;
  std::set<int> trails;
  for (size_t i = 0; i < node.inputs.size(); ++i) {
    if (!site.has(i)) continue;
    const Known& known = site.known(i);
    if (known.doubled.upper_bound(kItems) != known.doubled.end() && !takes_stand_in(site, i)) {
      stand_ins[node.inputs[i]] = known;
      scope.values[node.inputs[i]] = with_true_counts(scope, known);
    }
    for (const auto& entry : known.axes) trails.insert(entry.first);
    for (const auto& entry : known.doubled) trails.insert(entry.first);
  }
  site.builder().forget_mixing();
  import(site);
  if (!composed) {
    for (const int trail : trails) follow_trail({site, trail}, import);
  }
  for (const auto& [name, known] : stand_ins) scope.values[name] = known;
}

std::optional<int> axis_of_items(Builder& builder, const Known& known) {
  const Shape shape = shape_of(builder, known.value);
  const int axis = known.axes.contains(kItems) ? known.axes.at(kItems).axis : 0;
  const bool is_alike =
      !known.doubled.contains(kItems) ||
      is_alike_for_all_items(*as_constant(known.value), *as_constant(known.doubled.at(kItems)));
  return !shape.empty() && shape[axis].is(1) && is_alike ? MaybeAxis(axis) : std::nullopt;
}

Known with_true_counts(Scope& scope, const Known& known) {
  using enum Function;
  Builder& builder = scope.builder;
  Formula value(&builder, known.value);
  for (const auto& [trail, doubled] : known.doubled) {
    if (trail == kItems) continue;
    if (as_constant(doubled)->shape != as_constant(known.value)->shape) {
      fail(
          "it takes a constant whose size is known only at run time.\n"
          "  End the model before this node, and do the rest in your program.");
    }
    const auto& [count, most] = scope.counts.at(trail);
    const Formula slope = Formula(&builder, as_floats(doubled))
                              .then(kSub, known.value)
                              .then(kDiv, integer_value(most));
    const Formula surplus =
        Formula(&builder, reshape(builder, count, {})).then(kSub, integer_value(most));
    value = value.then(kAdd, surplus.then(kMul, slope.value).value);
  }
  return as_constant(value.value) == as_constant(known.value) ? known
                                                              : Known{value.value, known.type};
}

}  // namespace ocrc::compiler
