#include "compiler/import/import.h"

#include <algorithm>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/import_nodes.h"
#include "compiler/import/operators.h"
#include "compiler/import/trails.h"

namespace ocrc::compiler {
namespace {

constexpr int kLargestGranule = 256;

// The sizes of one item of an input, and its axis that counts items.
struct ItemSizes {
  Ints sizes;
  std::optional<int> batch_axis{};
};

// The first, unless its name says otherwise.
size_t likely_batch_axis(const OnnxModel& model, const OnnxInput& input) {
  const auto& names = input.size_names;
  auto found = std::ranges::find_if(
      names, [](const std::string& name) { return name.starts_with("batch"); });
  const auto& first = model.inputs[0].size_names;
  if (found == names.end() && !first.empty() && !first[0].empty() && first[0] != "?")
    found = std::ranges::find(names, first[0]);
  return found != names.end() ? found - names.begin() : 0;
}

ItemSizes item_sizes(const OnnxModel& model, const OnnxInput& input,
                     const std::map<std::string, Ints>& shapes, bool split_batch) {
  ItemSizes item{input.shape};
  if (const auto given = shapes.find(input.name); given != shapes.end()) {
    const auto agrees = [](int64_t declared, int64_t size) {
      return declared < 0 ? size > 0 || size == -1 : declared == size;
    };
    if (!input.shape.empty() && !std::ranges::equal(input.shape, given->second, agrees)) {
      fail("it is {}, where -1 is open, and cannot be {}.\n  Correct --shape.",
           to_string(Constant{input.shape}.dims()), to_string(Constant{given->second}.dims()));
    }
    item.sizes = given->second;
  }
  if (item.sizes.empty() && !input.has_shape) {
    fail("it has no shape.\n  Give it one with --shape.");
  }
  if (item.sizes.empty()) return item;
  const size_t axis = likely_batch_axis(model, input);
  if (split_batch && (item.sizes[axis] == 1 || (!input.shape.empty() && input.shape[axis] < 0)))
    item.batch_axis = axis;
  if (item.batch_axis) item.sizes[axis] = 1;
  return item;
}

void limit_port(const Shape& shape) {
  constexpr size_t kMostAxes = 8;  // OCRC_MAX_RANK
  if (shape.size() > kMostAxes) {
    fail("it has {} dimensions; the limit is {}.\n  Export the model with it reshaped.",
         shape.size(), kMostAxes);
  }
  element_count({product(shape).count});
}

View define_row_major_input(Builder& builder, const std::string& name, const Ints& sizes) {
  if (std::ranges::count(sizes, -1) > 0) {
    fail(
        "it has an open size, and over three dimensions beside a batch of 1.\n  Fix it with "
        "--shape.");
  }
  const Shape shape = Constant{sizes}.dims();
  const Tensor tensor = row_major_tensor(shape);
  const Input input{name, shape, {Dim{tensor.channels}, {}, {}}, tensor.channels};
  return builder.row_major_view(builder.append(input, {}, tensor), shape);
}

// The first open axis becomes the ragged rows, so a line of open width is stored transposed.
View define_input(Builder& builder, const std::string& name, const Ints& sizes, int granule) {
  Shape least;
  for (const int64_t size : sizes) least.push_back({size < 0 ? granule : size});
  limit_port(least);
  const int rank = static_cast<int>(sizes.size());
  const auto is_few = [&](int axis) { return sizes[axis] > 0 && sizes[axis] <= 4; };
  const int channel_axis = rank == 4 && sizes[1] > 0 && (is_few(1) || !is_few(3)) ? 1 : rank - 1;
  std::vector<int> pixel_axes;
  for (int axis = 0; axis < rank; ++axis) {
    if (axis != channel_axis && sizes[axis] != 1) pixel_axes.push_back(axis);
  }
  if (rank == 0 || pixel_axes.size() > 2) return define_row_major_input(builder, name, sizes);
  if (sizes[channel_axis] < 0) fail("its last size is open.\n  Fix it with --shape.");
  std::ranges::stable_partition(pixel_axes, [&](int axis) { return sizes[axis] < 0; });

  Input input{
      name, Constant{sizes}.dims(), {}, static_cast<int>(element_count({sizes[channel_axis]}))};
  std::vector<std::pair<int, Axis>> placed{{channel_axis, kChannel}};
  for (size_t i = 0; i < pixel_axes.size(); ++i) {
    if (sizes[pixel_axes[i]] < 0) input.shape[pixel_axes[i]] = {granule, i == 0, i == 1};
    placed.emplace_back(pixel_axes[i], i == 0 ? kRow : kColumn);
  }
  std::array<Dim, 3> extents;
  View view{kNoTensor, std::vector<Factors>(rank)};
  for (const auto& [axis, physical] : placed) {
    extents.at(physical) = input.shape[axis];
    input.strides.at(physical) = product({input.shape.begin() + axis + 1, input.shape.end()});
    if (!input.shape[axis].is(1)) view.axes[axis] = {{input.shape[axis], physical}};
  }
  view.tensor = builder.append(input, {}, {extents[kRow], extents[kColumn], input.channels});
  return view;
}

void import_input(Scope& scope, const OnnxInput& input, const ItemSizes& item) {
  Builder& builder = scope.builder;
  Graph& graph = builder.graph();
  builder.set_origin(input.name);
  if (input.type > Type::kUint64) {
    fail(
        "its type is not supported.\n  Export the model with tensors of floats or integers as "
        "inputs.");
  }
  const View view = define_input(builder, input.name, item.sizes, graph.granule);
  auto& port = std::get<Input>(graph.nodes.back().operation);
  port.type = input.type;
  port.batch_axis = item.batch_axis.value_or(0);
  Known& known = scope.values[input.name] = {view, input.type};
  // A model for a batch of one says nothing of more items, which then simply run apart.
  if (item.batch_axis && !input.shape.empty() && input.shape[*item.batch_axis] < 0)
    known.axes[kItems] = {*item.batch_axis};
  if (!item.batch_axis) builder.note_items_are_mixed();
  // Items share their cross size, so a batch of whole pictures would seldom form.
  if (builder.tensor(view.tensor).columns.open()) graph.batched = false;
}

void import_output(Scope& scope, const std::string& name) {
  Builder& builder = scope.builder;
  Graph& graph = builder.graph();
  builder.set_origin(name);
  Known known = with_true_counts(scope, scope.values.at(name));
  if (known.type > Type::kUint64)
    fail("its type is not supported.\n  Cast it to float32 or int64.");
  const auto add_port = [&](const Value& value, Output output) {
    const View view = builder.scaled(settle(builder, value));
    limit_port(output.shape = view.shape());
    output.map = view.index_map();
    graph.nodes.push_back({name, std::move(output), {view.tensor}});
  };
  if (!scope.follows_items) {
    known.axes.erase(kItems);
    known.doubled.erase(kItems);
  }
  const std::optional<int> items = axis_of_items(builder, known);
  if (!items) builder.note_items_are_mixed();
  add_port(known.value, {.name = name, .type = known.type, .axis = items.value_or(0)});
  known.axes.erase(kItems);
  if (known.axes.empty()) return;
  const auto [trail, along] = *known.axes.begin();
  if (!along.outer.is(1) ||
      std::ranges::any_of(known.axes, [&](const auto& other) { return other.second != along; })) {
    fail(
        "more than the end of one axis depends on the inputs' values.\n  End the model earlier, "
        "and do the rest in your program.");
  }
  const auto& [count, most] = scope.counts.at(trail);
  const int64_t each = shape_of(builder, known.value)[along.axis].count / most;
  add_port(combine(builder, Function::kMul, count, integer_value(each)),
           {.name = "count of " + name,
            .type = Type::kInt64,
            .role = Output::Role::kCount,
            .axis = along.axis});
  builder.note_items_are_mixed();
}

struct Imported {
  Graph graph;
  std::string joins_items;
};

Imported import_at(const OnnxModel& model, const std::map<std::string, Ints>& shapes, int granule,
                   bool split_batch, const ImportOptions& options) {
  Graph graph;
  graph.granule = granule;
  Scope scope{.opset = model.opset,
              .builder = Builder(graph),
              .follows_items = !options.items_run_apart,
              .has_margins = options.has_margins};
  for (const auto& [name, constant] : model.initializers)
    scope.values[name] = known_constant(constant);
  std::map<std::string, std::string> lost;
  for (const OnnxInput& input : model.inputs) {
    try {
      import_input(scope, input, item_sizes(model, input, shapes, split_batch));
    } catch (const UserError& error) {
      lost[input.name] = error.what();
    }
  }
  import_nodes(model, scope, lost);
  for (const std::string& name : model.outputs) {
    if (!scope.values.contains(name)) {
      fail("no node gives output \"{}\".\n  Export the model again.", name);
    }
    try {
      import_output(scope, name);
    } catch (const UserError& error) {
      fail("output \"{}\": {}", name, error.what());
    }
  }
  graph.batch_axis = graph.batch_axis || options.items_run_apart;
  graph.batched = graph.batched && graph.batch_axis;
  const auto is_ragged = [](const Tensor& tensor) { return tensor.rows.ragged; };
  if (graph.batched && std::ranges::any_of(graph.tensors, is_ragged)) graph.typical = kTypicalLines;
  graph.remove_dead_nodes();
  limit_work(graph);
  return {std::move(graph), scope.builder.joins_items()};
}

Imported import_as(const OnnxModel& model, const std::map<std::string, Ints>& shapes,
                   bool split_batch, const ImportOptions& options) {
  for (int granule = options.least_granule;; granule *= 2) {
    try {
      return import_at(model, shapes, granule, split_batch, options);
    } catch (const GranuleTooSmall& small) {
      if (granule >= kLargestGranule) {
        fail("{}, which does not divide an open size.\n  Fix the input's size with --shape.",
             small.reason);
      }
    }
  }
}

}  // namespace

void limit_work(const Graph& graph) {
  constexpr double kMostValues = 0x1p31;
  constexpr double kMostProducts = 0x1p40;
  double elements = 0;
  double products = 0;
  for (const Node& node : graph.nodes) {
    if (node.output == kNoTensor) continue;
    const Tensor& tensor = graph.tensors[node.output];
    const auto pixels = static_cast<double>(tensor.pixels().count);
    double terms = 1;
    if (const auto* conv = node.as<Conv>())
      terms = static_cast<double>(conv->weights.size()) / tensor.channels;
    if (const auto* depthwise = node.as<Depthwise>()) terms = depthwise->window.taps();
    if (const auto* pool = node.as<Pool>()) terms = pool->window.taps();
    if (node.as<MatMul>() != nullptr) terms = graph.tensors[node.inputs[0]].channels;
    if (const auto* layer = node.as<Recurrence>()) terms = 4.0 * layer->units;
    if (node.as<Rank>() != nullptr) terms = tensor.channels;
    if (node.as<Scatter>() != nullptr) terms = graph.tensors[node.inputs[1]].channels;
    if (node.as<Attention>() != nullptr) terms = 2 * pixels;
    elements += pixels * tensor.channels;
    products += pixels * tensor.channels * terms;
  }
  if (elements > kMostValues || products > kMostProducts) {
    fail(
        "one item takes {:.2g} values and {:.2g} multiplications; the limits are {:.2g} and "
        "{:.2g}.\n"
        "  Use a smaller --shape.",
        elements, products, kMostValues, kMostProducts);
  }
}

Graph import_model(const OnnxModel& model, const std::map<std::string, Ints>& shapes,
                   const ImportOptions& options) {
  try {
    if (model.opset > kNewestOpset) {
      fail(
          "its opset is {0}, and the newest that ocrc knows is {1}.\n  Export it at opset {1} or "
          "earlier.",
          model.opset, kNewestOpset);
    }
    if (model.inputs.empty()) fail("the model has no input.\n  Export it again.");
    for (const auto& entry : shapes) {
      if (std::ranges::count(model.inputs, entry.first, &OnnxInput::name) == 0) {
        fail("it has no input \"{}\".\n  Its first input is \"{}\"; correct --shape.", entry.first,
             model.inputs[0].name);
      }
    }
    auto [graph, joins_items] = import_as(model, shapes, true, options);
    if (graph.batch_axis) return std::move(graph);
    // Where items are not independent, their axis is one like any other.
    try {
      return import_as(model, shapes, false, options).graph;
    } catch (const UserError& error) {
      fail(
          "the items of a batch cannot run apart, because of \"{}\".\n"
          "  Fix the batch size with --shape; 1 will do. Taken together, they are refused too:\n{}",
          joins_items, error.what());
    }
  } catch (const UserError& error) {
    fail("{}: {}", model.file_name, error.what());
  }
}

}  // namespace ocrc::compiler
