// Imports a Loop. Its passes are first imported one by one into a graph that is thrown away, which
// shows how many there can be, and what is constant in each. If they are many and alike, they
// become a loop of the plan; otherwise they are written out.
#include <algorithm>
#include <ranges>
#include <span>
#include <utility>

#include "compiler/error.h"
#include "compiler/import/composer.h"
#include "compiler/import/control_flow.h"
#include "compiler/import/import_nodes.h"
#include "compiler/import/indexing.h"
#include "compiler/import/rearrange.h"

namespace ocrc::compiler {
namespace {

using enum Function;

constexpr int64_t kMostPasses = 4096;
constexpr int64_t kLeastRepeatedPasses = 8;
constexpr size_t kMostWrittenNodes = 1 << 14;

// The inputs of a Loop and of its body start with the count and the condition; the body's outputs,
// with the condition.
constexpr size_t kFirstInput = 2;
constexpr size_t kFirstOutput = 1;

// A loop between two passes. Those after it has ended at run time are still computed.
struct Progress {
  int64_t passes = 0;
  Known goes_on;
  Value passes_that_count = scalar_value(0);
  std::vector<Known> states{};  // as if it had not ended, so that a counter stays constant
  std::vector<Known> results{};
  std::vector<Composer::Operands> scans{};
};

// For each name in the body, its value in each pass; if that is always a constant of one shape.
using Constants = std::map<std::string, std::vector<Value>>;

// The states of a loop of the plan.
class States {
 public:
  explicit States(Builder& builder)
      : builder_(&builder), first_node_(builder.graph().nodes.size()) {}

  View carry(const Value& start) {
    View view = builder_->whole(settle(*builder_, start));
    view.tensor = builder_->append(Carry{}, {view.tensor}, builder_->tensor(view.tensor));
    return view;
  }

  // Returns the state after the loop. The last call gives the number of passes.
  View update(View state, const Value& next, int64_t passes = 0) {
    View view = builder_->whole(settle(*builder_, next));
    if (view.shape() != state.shape())
      fail("a state changes its shape from pass to pass.\n  Pad it to one shape.");
    const Tensor tensor = builder_->tensor(state.tensor);
    if (view.axes != state.axes || !builder_->tensor(view.tensor).same_pixels(tensor))
      view = builder_->laid_out_like(view, state);
    // A tensor of its own, since another Update may write over this one's first.
    view = builder_->pointwise(read_only(view.tensor), view);
    state.tensor =
        builder_->append(Update{static_cast<int>(passes)}, {view.tensor, state.tensor}, tensor);
    return state;
  }

  // What depends on no state is done once, before the loop.
  void arrange() const {
    enum Place : uint8_t { kBefore, kCarried, kBody, kUpdated };
    std::vector<Node>& nodes = builder_->graph().nodes;
    const auto added = std::span(nodes).subspan(first_node_);
    std::map<TensorId, Place> places;
    for (const Node& node : added) {
      const bool changes = std::ranges::any_of(
          node.inputs, [&](TensorId input) { return places[input] != kBefore; });
      places[node.output] = node.as<Update>() != nullptr  ? kUpdated
                            : node.as<Carry>() != nullptr ? kCarried
                            : changes                     ? kBody
                                                          : kBefore;
    }
    std::ranges::stable_sort(added, {}, [&](const Node& node) { return places[node.output]; });
  }

 private:
  Builder* builder_;
  size_t first_node_;
};

class LoopImporter {
 public:
  explicit LoopImporter(const Site& site)
      : site_(site),
        body_(graph_of(site.node(), "body")),
        states_(site.node().inputs.size() - kFirstInput) {
    if (site.node().inputs.size() < kFirstInput || body_.inputs.size() != kFirstInput + states_ ||
        body_.outputs.size() < kFirstOutput + std::max(states_, site.node().outputs.size())) {
      fail("its body has other inputs or outputs than it has.");
    }
    if (site.has(0)) {
      if (site.constant(0).size() != 1) fail("its count must be one number.");
      most_passes_ = site.constant(0).as_ints()[0];
      if (site.known(0).doubled.contains(kItems)) site.builder().note_items_are_mixed();
    }
  }

  void import() {
    Scope& scope = site_.scope();
    Progress progress{
        .goes_on = site_.has(1) ? condition_of(scope.builder, site_.known(1)) : truth(),
        .scans = std::vector<Composer::Operands>(site_.node().outputs.size())};
    for (size_t i = 0; i < states_; ++i) progress.states.push_back(site_.known(kFirstInput + i));
    progress.results = progress.states;
    std::vector<Known> outputs;
    {
      const InnerNames names(scope, body_);
      const bool was_in_loop = std::exchange(scope.is_in_loop, true);
      import_steady_nodes(progress);
      // The first pass often differs, since the states start as constants, or in other shapes.
      if (has_more(progress)) pass(scope, progress);
      if (!was_in_loop) outputs = repeat(progress);
      if (outputs.empty()) outputs = write_out(progress);
      scope.is_in_loop = was_in_loop;
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (!site_.wants(i)) continue;
      if (i >= states_ && as_constant(progress.passes_that_count) == nullptr) {
        const int trail = static_cast<int>(scope.counts.size()) + 1;
        scope.counts[trail] = {progress.passes_that_count,
                               shape_of(scope.builder, outputs[i].value)[0].count};
        outputs[i].axes[trail] = {};
      }
      site_.define_known(outputs[i], i);
    }
  }

 private:
  static Known truth() { return {integer_value(1), Type::kBool}; }
  [[nodiscard]] const std::string& input_of(size_t state) const {
    return body_.inputs[kFirstInput + state].name;
  }
  [[nodiscard]] const std::string& output_of(size_t result) const {
    return body_.outputs[kFirstOutput + result];
  }

  [[nodiscard]] bool is_handed_on(size_t state) const {
    return output_of(state) == input_of(state) ||
           std::ranges::any_of(body_.nodes, [&](const OnnxNode& node) {
             return node.type == "Identity" && node.inputs == std::vector{input_of(state)} &&
                    node.outputs == std::vector{output_of(state)};
           });
  }

  // Imports the nodes that are the same in every pass, and leaves the others in `changing_`.
  void import_steady_nodes(const Progress& progress) {
    std::set<std::string> changes{body_.inputs[0].name, body_.inputs[1].name};
    for (size_t i = 0; i < states_; ++i) {
      site_.scope().define(input_of(i), progress.states[i]);
      if (!is_handed_on(i)) changes.insert(input_of(i));
    }
    OnnxGraph steady;
    for (const OnnxNode& node : body_.nodes) {
      const bool is_steady = std::ranges::none_of(
          names_read_by(node), [&](const std::string& name) { return changes.contains(name); });
      (is_steady ? steady : changing_).nodes.push_back(node);
      if (!is_steady) changes.insert(node.outputs.begin(), node.outputs.end());
    }
    changing_.outputs = body_.outputs;
    import_nodes(steady, site_.scope());
  }

  [[nodiscard]] bool has_more(const Progress& progress) const {
    const bool more = progress.passes < most_passes_ && truth_of(progress.goes_on) != false;
    if (more && progress.passes == kMostPasses) {
      fail("nothing ends it within {} passes, which is the limit.\n  Give it a constant count.",
           kMostPasses);
    }
    return more;
  }

  void pass(Scope& scope, Progress& progress) const {
    const Composer call(scope);
    scope.define(body_.inputs[0].name, {integer_value(progress.passes++), Type::kInt64});
    scope.define(body_.inputs[1].name, truth());
    for (size_t i = 0; i < states_; ++i) scope.define(input_of(i), progress.states[i]);
    const std::vector<Known> outputs = import_inner(scope, changing_);
    scope.builder.set_origin(site_.node().name);
    for (size_t i = 0; i + kFirstOutput < outputs.size(); ++i) {
      const Known& output = outputs[kFirstOutput + i];
      if (i < states_) progress.states[i] = output;
      if (!site_.wants(i)) continue;
      if (i < states_) {
        progress.results[i] = chosen(scope, progress.goes_on, output, progress.results[i]);
      } else {
        progress.scans[i].emplace_back(call("Unsqueeze", {output}, {{"axes", 0}}));
      }
    }
    progress.passes_that_count =
        combine(scope.builder, kAdd, progress.passes_that_count, progress.goes_on.value);
    progress.goes_on = call("And", {progress.goes_on, condition_of(scope.builder, outputs[0])});
  }

  [[nodiscard]] std::vector<Known> outputs_of(Scope& scope, const Progress& progress) const {
    std::vector<Known> outputs = progress.results;
    outputs.resize(site_.node().outputs.size());
    for (size_t i = states_; i < outputs.size(); ++i) {
      if (!site_.wants(i)) continue;
      if (progress.passes == 0)
        fail("it makes no pass, and so an empty tensor.\n  Export the model without it.");
      outputs[i] = Composer(scope)("Concat", progress.scans[i], {{"axis", 0}});
    }
    return outputs;
  }

  std::vector<Known> write_out(Progress& progress) const {
    while (has_more(progress)) {
      pass(site_.scope(), progress);
      if (site_.builder().graph().nodes.size() <= kMostWrittenNodes) continue;
      fail(
          "its passes differ in their shapes, or it is inside another loop; written out, they pass "
          "the limit of {} operations.\n  Give it fewer passes.",
          kMostWrittenNodes);
    }
    return outputs_of(site_.scope(), progress);
  }

  // Returns the outputs, of which only the constants can be used.
  std::vector<Known> rehearse(Progress& progress, Constants& constants) const {
    const Graph& real = site_.builder().graph();
    Graph graph{.tensors = real.tensors, .granule = real.granule};
    Scope scope = site_.scope();
    scope.builder = Builder(graph);
    std::vector<std::string> names;
    for (const OnnxInput& input : body_.inputs) names.push_back(input.name);
    for (const OnnxNode& node : changing_.nodes)
      std::ranges::copy(node.outputs, std::back_inserter(names));
    for (const std::string& name : names) constants[name];
    while (has_more(progress)) {
      pass(scope, progress);
      graph.nodes.clear();
      std::erase_if(constants, [&](auto& entry) {
        const auto found = scope.values.find(entry.first);
        const Constant* constant =
            found != scope.values.end() ? as_constant(found->second.value) : nullptr;
        return constant == nullptr ||
               (!entry.second.empty() && as_constant(entry.second[0])->shape != constant->shape);
      });
      for (auto& [name, values] : constants) values.push_back(scope.values.at(name).value);
    }
    std::vector<Known> outputs = outputs_of(scope, progress);
    if (!graph.batch_axis) site_.builder().note_items_are_mixed();
    return outputs;
  }

  // Empty if the passes that are left must be written out.
  std::vector<Known> repeat(Progress& progress) const {
    Progress end = progress;
    Constants constants;
    std::vector<Known> outputs = rehearse(end, constants);
    const auto is_counted = [](const Known& known) {
      return known.axes.upper_bound(kItems) != known.axes.end();
    };
    if (end.passes - progress.passes < kLeastRepeatedPasses ||
        std::ranges::any_of(end.states, is_counted) || std::ranges::any_of(outputs, is_counted)) {
      return {};
    }
    std::vector<Node>& nodes = site_.builder().graph().nodes;
    const auto first = std::ssize(nodes);
    try {
      const Value count = roll(progress, end.passes - progress.passes, constants, outputs);
      progress.passes_that_count =
          as_constant(end.passes_that_count) != nullptr ? end.passes_that_count : count;
      return outputs;
    } catch (const UserError&) {
      // An operand that must be constant differs from pass to pass, or a shape does.
      nodes.erase(nodes.begin() + first, nodes.end());
      return {};
    }
  }

  // The nodes that compute what is not constant. Adds to `read` every name that they or the loop
  // read.
  [[nodiscard]] OnnxGraph working_nodes(const Constants& constants,
                                        std::set<std::string>& read) const {
    read = {body_.outputs[0]};
    OnnxGraph graph;
    for (size_t known = 0; std::exchange(known, read.size()) != read.size();) {
      for (size_t i = 0; i + kFirstOutput < body_.outputs.size(); ++i) {
        if (site_.wants(i) ||
            (i < states_ && read.contains(input_of(i)) && !constants.contains(input_of(i))))
          read.insert(output_of(i));
      }
      graph.nodes.clear();
      for (const OnnxNode& node : std::views::reverse(changing_.nodes)) {
        if (std::ranges::none_of(node.outputs, [&](const std::string& name) {
              return read.contains(name) && !constants.contains(name);
            }))
          continue;
        read.merge(names_read_by(node));
        graph.nodes.insert(graph.nodes.begin(), node);
      }
    }
    return graph;
  }

  static Value by_pass(Builder& builder, std::vector<Value> values, const Value& pass) {
    const Constant first = *as_constant(values[0]);
    if (std::ranges::all_of(values,
                            [&](const Value& value) { return *as_constant(value) == first; }))
      return values[0];
    for (Value& value : values) value = reshape(builder, value, {{}, product(first.dims())});
    return reshape(builder, rows_at(builder, concatenate(builder, values, 0), pass), first.dims());
  }

  // Puts the loop's values in place of those of `outputs`. Returns how many passes count.
  Value roll(const Progress& start, int64_t passes, const Constants& constants,
             std::vector<Known>& outputs) const {
    Scope scope = site_.scope();
    scope.follows_items = false;
    Builder& builder = scope.builder;
    std::set<std::string> read;
    const OnnxGraph working = working_nodes(constants, read);
    States states(builder);
    const Formula goes_on(&builder, states.carry(start.goes_on.value));
    const Formula pass(&builder, states.carry(scalar_value(0)));
    const Formula count(&builder, states.carry(start.passes_that_count));
    std::map<size_t, View> carried;
    for (size_t i = 0; i < states_; ++i) {
      if (is_handed_on(i) || !read.contains(output_of(i))) continue;
      carried[i] = states.carry((site_.wants(i) ? start.results : start.states)[i].value);
      scope.define(input_of(i), {carried[i], start.states[i].type});
    }
    for (const auto& [name, values] : constants) {
      if (read.contains(name))
        scope.define(name, {by_pass(builder, values, pass.value), scope.values.at(name).type});
    }
    import_nodes(working, scope);
    builder.set_origin(site_.node().name);

    for (size_t i = 0; i < std::max(states_, outputs.size()); ++i) {
      const bool is_wanted = site_.wants(i) && as_constant(outputs[i].value) == nullptr;
      if (i < states_ && !carried.contains(i)) {
        if (is_wanted) outputs[i].value = start.results[i].value;
        continue;
      }
      if (i >= states_ && !is_wanted) continue;
      const Value next = scope.values.at(output_of(i)).value;
      if (i < states_) {
        if (shape_of(builder, next) != carried[i].shape()) fail("a state changes its shape.");
        const View last =
            states.update(carried[i], is_wanted ? goes_on.chooses(next, carried[i]).value : next);
        if (is_wanted) outputs[i].value = last;
        continue;
      }
      // A row for each pass. The first was made before the loop.
      const Dim width = product(shape_of(builder, next));
      const Shape shape{{start.passes + passes}, width};
      const Value first = reshape(builder, start.scans[i][0].value_or(Known{}).value, {{}, width});
      const View rows =
          states.carry(builder.flattened(settle(builder, first).expanded(shape), shape));
      const Value place = builder.with_channels(builder.fill(counting({shape[0].count, 1})), 1, 2);
      const Formula is_own = pass.then(kAdd, 1).then(kEqual, place).then(kMul, goes_on.value);
      const View last =
          states.update(rows, is_own.chooses(reshape(builder, next, {{}, width}), rows).value);
      outputs[i].value = last.reshaped(shape_of(builder, outputs[i].value)).value_or(last);
    }
    states.update(std::get<View>(pass.value), pass.then(kAdd, 1).value);
    const View total =
        states.update(std::get<View>(count.value), count.then(kAdd, goes_on.value).value);
    const Value again = reshape(builder, scope.values.at(body_.outputs[0]).value, {});
    states.update(std::get<View>(goes_on.value), goes_on.then(kMul, again).value, passes);
    states.arrange();
    return total;
  }

  const Site& site_;
  const OnnxGraph& body_;
  size_t states_;
  int64_t most_passes_ = INT64_MAX;
  OnnxGraph changing_;
};

}  // namespace

void import_loop(const Site& site) { LoopImporter(site).import(); }

}  // namespace ocrc::compiler
