#include "compiler/import/import.h"

#include <algorithm>
#include <set>

#include "compiler/error.h"
#include "compiler/import/operators.h"

namespace ocrc::compiler {
namespace {

constexpr int kLargestGranule = 256;

const OperatorTable& operators() {
  static const OperatorTable table = [] {
    OperatorTable all;
    for (OperatorTable family :
         {elementwise_operators(), product_operators(), reduction_operators(), resize_operators(),
          shape_operators(), window_operators()}) {
      all.merge(family);
    }
    return all;
  }();
  return table;
}

std::string describe(const OnnxNode& node) {
  return formatted("node \"{}\" ({})", node.name, node.type);
}

void refuse_unknown_operators(const OnnxModel& model) {
  std::set<std::string> seen;
  std::string faults;
  for (const OnnxNode& node : model.nodes) {
    if (!operators().contains(node.type) && seen.insert(node.type).second) {
      faults += describe(node) + ": this operator is not supported.\n  ";
    }
  }
  if (!faults.empty()) {
    fail("{}Export the model without it; docs/compiler.md lists the supported operators.", faults);
  }
}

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
  if (item.sizes.empty()) {
    fail("input \"{}\" has no shape.\n  Give it one with --shape.", input.name);
  }
  item.batch_axis =
      split_batch && (item.sizes[0] == 1 || (!input.shape.empty() && input.shape[0] < 0));
  if (item.batch_axis) item.sizes[0] = 1;
  return item;
}

// The first open axis becomes the ragged rows, so a line of open width is stored transposed.
View define_input(Builder& builder, const std::string& name, const Ints& sizes, int granule) {
  const int rank = static_cast<int>(sizes.size());
  const int channel_axis = rank == 4 && sizes[1] > 0 ? 1 : rank - 1;
  std::vector<int> pixel_axes;
  for (int axis = 0; axis < rank; ++axis) {
    if (axis != channel_axis && sizes[axis] != 1) pixel_axes.push_back(axis);
  }
  if (sizes[channel_axis] < 0) {
    fail("input \"{}\" has an open number of channels.\n  Fix it with --shape.", name);
  }
  if (pixel_axes.size() > 2) {
    fail(
        "input \"{}\" has more than three dimensions beside a batch of 1.\n"
        "  Export the model for one image, with an open batch size or 1.",
        name);
  }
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

Graph import_at(const OnnxModel& model, const std::map<std::string, Ints>& shapes, int granule,
                bool split_batch) {
  Graph graph;
  graph.granule = granule;
  Builder builder(graph);
  Values values(model.initializers.begin(), model.initializers.end());
  for (const OnnxInput& input : model.inputs) {
    const ItemSizes item = item_sizes(input, shapes, split_batch);
    builder.set_origin(input.name);
    const View view = define_input(builder, input.name, item.sizes, granule);
    values[input.name] = view;
    graph.batch_axis = graph.batch_axis && item.batch_axis;
    // Items share their cross size, so a batch of whole pictures would seldom form.
    if (builder.tensor(view.tensor).columns.open()) graph.batched = false;
  }
  for (const OnnxNode& node : model.nodes) {
    builder.set_origin(node.name);
    try {
      operators().at(node.type)(Site(node, model.opset, builder, values));
    } catch (const UserError& error) {
      fail("{}: {}", describe(node), error.what());
    } catch (const GranuleTooSmall& small) {
      throw GranuleTooSmall{describe(node) + ": " + small.reason};
    }
  }
  for (const std::string& name : model.outputs) {
    if (!values.contains(name)) {
      fail("no node gives output \"{}\".\n  Export the model again.", name);
    }
    builder.set_origin(name);
    const View view = builder.scaled(settle(builder, values.at(name)));
    graph.batch_axis = graph.batch_axis && view.rank() > 0 && view.axes[0].empty();
    graph.nodes.push_back({name, Output{name, view.shape(), view.index_map()}, {view.tensor}});
  }
  graph.batched = graph.batched && graph.batch_axis;
  graph.remove_dead_nodes();
  return graph;
}

}  // namespace

Graph import_model(const OnnxModel& model, const std::map<std::string, Ints>& shapes,
                   int least_granule) {
  try {
    refuse_unknown_operators(model);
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
