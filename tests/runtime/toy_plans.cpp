#include "tests/runtime/toy_plans.h"

#include <bit>
#include <cstring>

#include "schemas/checksum.h"

namespace ocrc::test {
namespace {

using Builder = flatbuffers::FlatBufferBuilder;
template <typename T>
using Offsets = std::vector<flatbuffers::Offset<T>>;
using fb::Element;
using fb::Extent;
using fb::Per;
using fb::Space;

const std::vector<uint32_t> kScale =
#include "scale.spv.inc"
    ;
const std::vector<uint32_t> kDet =
#include "det.spv.inc"
    ;
const std::vector<uint32_t> kRec =
#include "rec.spv.inc"
    ;
const std::vector<uint32_t> kCls =
#include "cls.spv.inc"
    ;

const Extent kOne(1, Per::One, 1);

fb::Binding bind(Space space, uint32_t index = 0) { return {space, index, 0, 0}; }

auto blob(Builder& builder, const std::vector<float>& values) {
  std::vector<uint8_t> bytes(values.size() * sizeof(float));
  std::memcpy(bytes.data(), values.data(), bytes.size());
  return fb::CreateBlobDirect(builder, &bytes);
}

// The first binding is the geometry.
auto pipeline(Builder& builder, const char* name, const std::vector<uint32_t>& spirv,
              size_t bindings, uint32_t push_words = 0) {
  std::vector descriptors(bindings, fb::Descriptor::Storage);
  descriptors[0] = fb::Descriptor::Uniform;
  return fb::CreatePipelineDirect(builder, name, &spirv, &descriptors, push_words);
}

auto port(Builder& builder, const char* name, bool output, Element element, Extent bytes,
          const std::vector<fb::Dimension>* shape = nullptr) {
  return fb::CreatePortDirect(builder, name, output, element, &bytes, shape);
}

PlanFile finish(Builder& builder, uint32_t format_version, flatbuffers::Offset<fb::OcrSettings> ocr,
                const Offsets<fb::Blob>& weights, const Offsets<fb::Variant>& variants) {
  const Offsets<fb::Fact> provenance;
  fb::FinishPlanBuffer(builder, fb::CreatePlanDirect(builder, format_version, &provenance, ocr,
                                                     &weights, &variants));
  return seal({builder.GetBufferPointer(), builder.GetBufferPointer() + builder.GetSize()});
}

auto network_self_test(Builder& builder, const NetworkVariant& variant, fb::Binding middle) {
  const auto items = variant.batched ? std::vector<uint32_t>{1, 2} : std::vector<uint32_t>{3};
  const Offsets<fb::Blob> inputs = {blob(builder, std::vector<float>(24, 3))};
  const auto expect = [&](fb::Binding where, float value) {
    const std::vector<float> expected(24, value);
    return fb::CreateCheckDirect(builder, &where, Element::F32, &expected, 1e-4F, 0);
  };
  const Offsets<fb::Check> checks = {expect(middle, 7), expect(bind(Space::Port, 1), 15)};
  return fb::CreateSelfTestDirect(builder, &items, 1, &inputs, &checks);
}

auto network_variant(Builder& builder, const NetworkVariant& variant) {
  const fb::Binding middle(Space::Arena, 0, 256, 256);
  const auto step = [&](const char* label, fb::Binding source, fb::Binding target, uint32_t level) {
    const std::vector<fb::Binding> bindings = {bind(Space::Geometry),
                                               bind(Space::Granules),
                                               source,
                                               target,
                                               bind(Space::Weights, variant.weights_index),
                                               bind(Space::Status)};
    const std::vector<uint32_t> push = {std::bit_cast<uint32_t>(variant.bias),
                                        std::bit_cast<uint32_t>(variant.overflow_limit)};
    const Extent values(8, Per::Cell, 1);
    return fb::CreateStepDirect(builder, label, 0, &bindings, &push, &values, &kOne, level,
                                variant.flops_per_cell, 64, "scale-8", "1x1");
  };
  const Offsets<fb::Step> steps = {step("first", bind(Space::Port, 0), middle, 0),
                                   step("second", middle, bind(Space::Port, 1), 1)};
  const std::vector<fb::Dimension> shape = {
      {1, Per::Item}, {1, Per::One}, {4, Per::Granule}, {2, Per::Cross}};
  const Offsets<fb::Port> ports = {
      port(builder, "x", false, Element::F32, {32, Per::Cell, 1}, &shape),
      port(builder, "y", true, Element::F32, {32, Per::Cell, 1}, &shape)};
  const Offsets<fb::Program> programs = {
      fb::CreateProgramDirect(builder, "network", &ports, &steps, 512, variant.max_cells,
                              variant.batched, 0, 0, network_self_test(builder, variant, middle))};
  const Offsets<fb::Pipeline> pipelines = {pipeline(builder, "scale", kScale, 6, 2)};
  const auto needs =
      fb::CreateRequirements(builder, variant.vulkan_minor, variant.vendor_id, variant.float16,
                             variant.matrix ? &*variant.matrix : nullptr, 0, 1,
                             variant.shared_bytes, 5, 8, variant.half_accumulator);
  return fb::CreateVariantDirect(builder, variant.target.c_str(), needs, variant.full_precision,
                                 &pipelines, &programs);
}

auto sampled_program(Builder& builder, const char* name, uint32_t pipeline, Extent grid,
                     uint32_t max_cells, const Offsets<fb::Port>& outputs) {
  Offsets<fb::Port> ports = {
      port(builder, "picture", false, Element::U8, {0, Per::One, 1}),
      port(builder, "samples", false, Element::U32, {sizeof(fb::Sample), Per::Item, 1})};
  ports.insert(ports.end(), outputs.begin(), outputs.end());
  std::vector<fb::Binding> bindings = {bind(Space::Geometry), bind(Space::Granules)};
  for (uint32_t i = 0; i < ports.size(); ++i) bindings.push_back(bind(Space::Port, i));
  if (std::strcmp(name, "rec") == 0) bindings.push_back(bind(Space::Allowed));
  const Offsets<fb::Step> steps = {
      fb::CreateStepDirect(builder, name, pipeline, &bindings, nullptr, &grid, &kOne)};
  // The arena goes unused, but makes the programs compete for it as real ones do.
  return fb::CreateProgramDirect(builder, name, &ports, &steps, 8192, max_cells, true, 16, 16);
}

}  // namespace

PlanFile seal(PlanFile flatbuffer) {
  const size_t size = (flatbuffer.size() + 7) / 8 * 8;
  flatbuffer.resize(size + 8);
  const uint64_t sum = checksum(flatbuffer.data(), size);
  std::memcpy(flatbuffer.data() + size, &sum, 8);
  return flatbuffer;
}

PlanFile network_plan(const std::vector<NetworkVariant>& variants, uint32_t format_version) {
  Builder builder;
  Offsets<fb::Variant> built;
  for (const NetworkVariant& variant : variants) built.push_back(network_variant(builder, variant));
  return finish(builder, format_version, {}, {blob(builder, {2})}, built);
}

PlanFile ocr_plan(const OcrPlanOptions& options) {
  Builder builder;
  Offsets<fb::Program> programs = {
      sampled_program(builder, "det", 0, {1, Per::Cell, 1}, options.det_max_cells,
                      {port(builder, "map", true, Element::U8, {256, Per::Cell, 1})}),
      sampled_program(
          builder, "rec", 1, {1, Per::Granule, 1}, options.rec_max_cells,
          {port(builder, "classes", true, Element::U32, {8, Per::Granule, 1}),
           port(builder, "scores", true, Element::F32, {16, Per::Granule, 1}),
           port(builder, "substitutes", true, Element::U32, {8, Per::Granule, 1}),
           port(builder, "substitute_scores", true, Element::F32, {8, Per::Granule, 1})})};
  for (const char* name : {options.with_cls ? "cls" : nullptr, options.further_program}) {
    if (name == nullptr) continue;
    programs.push_back(
        sampled_program(builder, name, 2, {1, Per::Item, 1}, 64,
                        {port(builder, "probabilities", true, Element::F32, {8, Per::Item, 1})}));
  }
  const Offsets<fb::Pipeline> pipelines = {pipeline(builder, "det", kDet, 5),
                                           pipeline(builder, "rec", kRec, 9),
                                           pipeline(builder, "cls", kCls, 5)};
  const auto variant = fb::CreateVariantDirect(builder, "toy", fb::CreateRequirements(builder),
                                               true, &pipelines, &programs);
  const auto characters =
      builder.CreateVectorOfStrings({"", "a", "b", "c", "d", "e", "f", "g", "字", " "});
  return finish(builder, 1, fb::CreateOcrSettings(builder, characters, 0.2F, 0.4F, 0, 1), {},
                Offsets<fb::Variant>(options.variants, variant));
}

}  // namespace ocrc::test
