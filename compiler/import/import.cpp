#include "compiler/import/import.h"

#include <algorithm>

#include "compiler/error.h"
#include "compiler/import/import_nodes.h"
#include "compiler/import/item_axes.h"
#include "compiler/import/operators.h"

namespace ocrc::compiler {
namespace {

constexpr int kLargestGranule = 256;

// The sizes of one item of an input, and whether its first axis counts items.
struct ItemSizes {
  Ints sizes;
  bool batch_axis = false;
};

ItemSizes item_sizes(const OnnxInput& input, const std::map<std::string, Ints>& shapes,
                     bool split_batch) {
  ItemSizes item{input.shape};
  if (const auto given = shapes.find(input.name); given != shapes.end()) {
    const auto agrees = [](int64_t declared, int64_t size) {
      return declared < 0 ? size > 0 || size == -1 : declared == size;
    };
    if (!input.shape.empty() && !std::ranges::equal(input.shape, given->second, agrees)) {
      fail("input \"{}\" is {}, where -1 is open, and cannot be {}.\n  Correct --shape.",
           input.name, to_string(Constant{input.shape}.dims()),
           to_string(Constant{given->second}.dims()));
    }
    item.sizes = given->second;
  }
  if (item.sizes.empty() && !input.has_shape) {
    fail("input \"{}\" has no shape.\n  Give it one with --shape.", input.name);
  }
  item.batch_axis = split_batch && !item.sizes.empty() &&
                    (item.sizes[0] == 1 || (!input.shape.empty() && input.shape[0] < 0));
  if (item.batch_axis) item.sizes[0] = 1;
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
  const int channel_axis = rank == 4 && sizes[1] > 0 ? 1 : rank - 1;
  std::vector<int> pixel_axes;
  for (int axis = 0; axis < rank; ++axis) {
    if (axis != channel_axis && sizes[axis] != 1) pixel_axes.push_back(axis);
  }
  if (rank == 0 || pixel_axes.size() > 2) return define_row_major_input(builder, name, sizes);
  if (sizes[channel_axis] < 0) fail("it has an open number of channels.\n  Fix it with --shape.");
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

// The interpreter runs the model, and keeps every tensor.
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

Graph import_at(const OnnxModel& model, const std::map<std::string, Ints>& shapes, int granule,
                bool split_batch) {
  Graph graph;
  graph.granule = granule;
  Scope scope{
      model.opset, Builder(graph), {model.initializers.begin(), model.initializers.end()}, {}};
  Builder& builder = scope.builder;
  for (const OnnxInput& input : model.inputs) {
    const ItemSizes item = item_sizes(input, shapes, split_batch);
    builder.set_origin(input.name);
    View view;
    try {
      view = define_input(builder, input.name, item.sizes, granule);
    } catch (const UserError& error) {
      fail("input \"{}\": {}", input.name, error.what());
    }
    scope.values[input.name] = view;
    // A model for a batch of one says nothing of more items, which then simply run apart.
    if (item.batch_axis && !input.shape.empty() && input.shape[0] < 0) {
      scope.item_axes[input.name] = {};
    }
    graph.batch_axis = graph.batch_axis && item.batch_axis;
    // Items share their cross size, so a batch of whole pictures would seldom form.
    if (builder.tensor(view.tensor).columns.open()) graph.batched = false;
  }
  import_nodes(model, scope);
  for (const std::string& name : model.outputs) {
    if (!scope.values.contains(name)) {
      fail("no node gives output \"{}\".\n  Export the model again.", name);
    }
    builder.set_origin(name);
    try {
      const View view = builder.scaled(settle(builder, scope.values.at(name)));
      limit_port(view.shape());
      graph.batch_axis = graph.batch_axis && view.rank() > 0 && view.axes[0].empty() &&
                         lists_items_in_turn(scope, name);
      graph.nodes.push_back({name, Output{name, view.shape(), view.index_map()}, {view.tensor}});
    } catch (const UserError& error) {
      fail("output \"{}\": {}", name, error.what());
    }
  }
  graph.batched = graph.batched && graph.batch_axis;
  const auto is_ragged = [](const Tensor& tensor) { return tensor.rows.ragged; };
  if (graph.batched && std::ranges::any_of(graph.tensors, is_ragged)) graph.typical = kTypicalLines;
  graph.remove_dead_nodes();
  limit_work(graph);
  return graph;
}

}  // namespace

Graph import_model(const OnnxModel& model, const std::map<std::string, Ints>& shapes,
                   int least_granule) {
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
    for (int granule = least_granule;; granule *= 2) {
      try {
        Graph graph = import_at(model, shapes, granule, true);
        // Where items are not independent, the first axis is an axis like any other.
        return graph.batch_axis ? graph : import_at(model, shapes, granule, false);
      } catch (const GranuleTooSmall& small) {
        if (granule >= kLargestGranule) {
          fail("{}, which does not divide an open size.\n  Fix the input's size with --shape.",
               small.reason);
        }
      }
    }
  } catch (const UserError& error) {
    fail("{}: {}", model.file_name, error.what());
  }
}

}  // namespace ocrc::compiler
