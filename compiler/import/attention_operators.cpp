// Attention as one operator, spelt out as the products that import raises again where it can.
#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

#include "compiler/error.h"
#include "compiler/import/arithmetic.h"
#include "compiler/import/operators.h"
#include "compiler/import/products.h"
#include "compiler/import/rearrange.h"
#include "compiler/import/reductions.h"

namespace ocrc::compiler {
namespace {

using enum Function;

constexpr float kMasked = -std::numeric_limits<float>::infinity();

// As [batch, heads, steps, features].
Value by_head(const Site& site, size_t input, const std::string& attribute) {
  const Shape shape = site.shape(input);
  if (shape.size() == 4) return site.value(input);
  const Dim heads{site.node().integer(attribute, 0)};
  const auto features = shape.size() == 3 ? divide(shape[2], heads) : std::nullopt;
  if (!features) fail("\"{}\" does not suit an input of {}.", attribute, to_string(shape));
  const Value split =
      reshape(site.builder(), site.value(input), {shape[0], shape[1], heads, *features});
  return transpose(site.builder(), split, {0, 2, 1, 3});
}

// Neighbouring heads of the query may share one of the keys and values.
Value for_each_head(const Site& site, size_t input, Dim heads) {
  Builder& builder = site.builder();
  Value value = by_head(site, input, "kv_num_heads");
  const Shape own = shape_of(builder, value);
  if (own[1] == heads) return value;
  const auto sharing = divide(heads, own[1]);
  if (!sharing) fail("its heads of keys do not divide its heads of queries.");
  value = reshape(builder, value, {own[0], own[1], {}, own[2], own[3]});
  value = expand(builder, value, {own[0], own[1], *sharing, own[2], own[3]});
  return reshape(builder, value, {own[0], heads, own[2], own[3]});
}

// What is added to scores of this shape.
Value mask_of(const Site& site, const Shape& scores) {
  Formula mask(&site.builder(), scalar_value(0));
  if (site.has(3)) {
    Constant given = site.constant(3);
    if (given.shape.empty() || !scores[3].is(given.shape.back())) {
      fail("attn_mask does not cover every key.\n  Pad it, and export the model again.");
    }
    for (const Dim kept : std::exchange(given.integers, {})) {
      given.floats.push_back(kept.is(0) ? kMasked : 0);
    }
    given.integer = false;
    mask.value = constant_value(std::move(given));
  }
  if (site.node().integer("is_causal", 0) != 0) {
    const Constant choices{{2}, false, {0, kMasked}};
    mask = mask.then(
        kAdd, constant_value(choices.gather(fixed_sizes({scores[2], scores[3]}),
                                            [](const Ints& at) { return at[1] > at[0] ? 1 : 0; })));
  }
  const Constant& known = *as_constant(mask.value);
  const size_t keys = known.shape.empty() ? 1 : known.shape.back();
  for (size_t row = 0; row < known.size(); row += keys) {
    if (std::ranges::max(std::span(known.floats).subspan(row, keys)) == kMasked) {
      fail("attn_mask hides every key from a query.\n  Leave each query at least one.");
    }
  }
  return mask.value;
}

void import_attention(const Site& site) {
  Builder& builder = site.builder();
  for (size_t input = 4; input < site.node().inputs.size(); ++input) {
    if (!site.has(input)) continue;
    fail(
        "input \"{}\" belongs to a cache of keys, which is not supported.\n  Export the model "
        "without one.",
        site.node().inputs[input]);
  }
  const Value queries = by_head(site, 0, "q_num_heads");
  const Shape shape = shape_of(builder, queries);
  const Value keys = transpose(builder, for_each_head(site, 1, shape[1]), {0, 1, 3, 2});
  const float usual_scale = 1 / std::sqrt(static_cast<float>(fixed_sizes({shape[3]})[0]));
  Formula scores = Formula(&builder, multiply(builder, queries, keys))
                       .then(kMul, site.node().real("scale", usual_scale));
  if (const float cap = site.node().real("softcap", 0); cap > 0) {
    scores = scores.then(kDiv, cap).then(kTanh).then(kMul, cap);
  }
  scores = scores.then(kAdd, mask_of(site, shape_of(builder, scores.value)));
  const Value weights = softmax(builder, scores.value, 3, 4);
  const Value result = multiply(builder, weights, for_each_head(site, 2, shape[1]));
  if (site.shape(0).size() == 4) return site.define(result);
  site.define(reshape(builder, transpose(builder, result, {0, 2, 1, 3}),
                      {shape[0], shape[2], shape[1] * shape_of(builder, result)[3]}));
}

}  // namespace

OperatorTable attention_operators() {
  return {{"Attention",
           {import_attention,
            "is_causal kv_num_heads left_window_size=-1 q_num_heads qk_matmul_output_mode "
            "right_window_size=-1 scale softcap softmax_precision",
            "One output, a constant mask and no cache. All but plain self-attention needs fixed "
            "sizes."}}};
}

}  // namespace ocrc::compiler
