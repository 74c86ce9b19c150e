#include "compiler/plan/plan_writer.h"

#include <algorithm>
#include <string_view>
#include <unordered_map>

#include "compiler/error.h"
#include "compiler/formats/formats.h"
#include "compiler/parallel.h"
#include "compiler/plan/code_packer.h"
#include "compiler/plan/cpu_steps.h"
#include "compiler/plan/weights.h"
#include "schemas/checksum.h"

namespace ocrc::compiler {
namespace {

using flatbuffers::Offset;

// Kernels with the same source are one pipeline.
struct Pipelines {
  std::vector<const Kernel*> kernels;
  std::unordered_map<std::string_view, uint32_t> index;
};

Pipelines distinct_pipelines(const Variant& variant) {
  Pipelines pipelines;
  if (variant.target.cpu) return pipelines;
  for (const Program& program : variant.programs) {
    for (const Kernel& kernel : program.kernels) {
      if (pipelines.index.emplace(kernel.source, pipelines.kernels.size()).second) {
        pipelines.kernels.push_back(&kernel);
      }
    }
  }
  return pipelines;
}

Offset<fb::Port> write_port(flatbuffers::FlatBufferBuilder& builder, const Graph& graph,
                            const Port& port) {
  const Input input = port.node->as<Input>() != nullptr ? *port.node->as<Input>() : Input{};
  const Output output = port.node->as<Output>() != nullptr ? *port.node->as<Output>() : Output{};
  std::vector<fb::Dimension> shape;
  for (const Dim dim : port.shape) {
    const bool counts_items = graph.batch_axis && !dim.open() &&
                              std::ssize(shape) == (port.output ? output.axis : input.batch_axis);
    shape.push_back(counts_items ? fb::Dimension(dim.count, fb::Per::Item) : dimension_of(dim));
  }
  const fb::Extent bytes = batch_extent(port.bytes);
  return fb::CreatePortDirect(builder, port.name.c_str(), port.output, port.element, &bytes, &shape,
                              port.node->as<MapOutput>() != nullptr,
                              static_cast<fb::Scalar>(port.output ? output.type : input.type),
                              static_cast<fb::Role>(output.role),
                              output.role == Output::Role::kCount ? output.axis : 0,
                              input.table_size);
}

fb::TypicalBatch typical_batch(const Graph& graph) {
  const auto granules = [&](Dim Tensor::* axis, int pixels) -> uint32_t {
    const auto is_open = [&](const Tensor& tensor) { return (tensor.*axis).open(); };
    return std::ranges::any_of(graph.tensors, is_open) ? ceil_div(pixels, graph.granule) : 1;
  };
  return {static_cast<uint32_t>(graph.typical.items), granules(&Tensor::rows, graph.typical.length),
          granules(&Tensor::columns, graph.typical.across)};
}

std::vector<fb::Descriptor> descriptors_of(const Kernel& kernel) {
  using enum fb::Descriptor;
  std::vector descriptors{Uniform, Storage, Storage, kernel.weights_descriptor};
  for (const BufferUse& use : kernel.buffers) descriptors.push_back(use.descriptor);
  return descriptors;
}

// Each part is made in turn: the order of a call's arguments is the compiler's to choose.
Offset<fb::OcrSettings> write_settings(flatbuffers::FlatBufferBuilder& builder,
                                       const TextSettings& text) {
  const auto characters = builder.CreateVectorOfStrings(text.characters);
  std::vector<Offset<fb::Recogniser>> recognisers;
  for (const RecogniserText& recogniser : text.recognisers) {
    const auto program = builder.CreateString(recogniser.program);
    const auto own = builder.CreateVectorOfStrings(recogniser.characters);
    recognisers.push_back(fb::CreateRecogniser(builder, program, own, recogniser.squeeze));
  }
  std::vector<Offset<fb::Script>> scripts;
  for (const ScriptClass& script : text.scripts) {
    scripts.push_back(fb::CreateScriptDirect(builder, script.code.c_str(), script.language.c_str(),
                                             script.reader, script.twins.c_str()));
  }
  const auto all_recognisers = recognisers.empty() ? 0 : builder.CreateVector(recognisers);
  const auto all_scripts = scripts.empty() ? 0 : builder.CreateVector(scripts);
  return fb::CreateOcrSettings(builder, characters, text.pixel_threshold, text.box_threshold,
                               text.unclip_ratio, text.squeeze, all_recognisers, all_scripts);
}

class PlanWriter {
 public:
  explicit PlanWriter(const PlanContents& contents)
      : contents_(&contents), weights_(builder_, contents.narrow_weights) {}

  std::vector<uint8_t> write() && {
    for (const KnownAnswers& answers : contents_->answers) {
      test_inputs_.push_back(write_test_inputs(builder_, answers));
    }
    std::vector<Offset<fb::Variant>> variants;
    for (const Variant& variant : contents_->variants) variants.push_back(write_variant(variant));
    std::vector<Offset<fb::Fact>> facts;
    for (const auto& [key, value] : contents_->provenance) {
      facts.push_back(fb::CreateFactDirect(builder_, key.c_str(), value.c_str()));
    }
    Offset<fb::OcrSettings> settings;
    if (contents_->text) settings = write_settings(builder_, *contents_->text);
    fb::FinishPlanBuffer(
        builder_,
        fb::CreatePlanDirect(builder_, static_cast<uint32_t>(fb::FormatVersion::MAX), &facts,
                             settings, &weights_.blobs, &variants, &weights_.matrices,
                             &weights_.patterns, &code_.code(), code_.slot_count()));

    std::vector<uint8_t> bytes(round_up<size_t>(builder_.GetSize(), sizeof(uint64_t)) +
                               sizeof(uint64_t));
    std::ranges::copy(builder_.GetBufferSpan(), bytes.begin());
    const size_t covered = bytes.size() - sizeof(uint64_t);
    flatbuffers::WriteScalar(&bytes[covered], checksum(bytes.data(), covered));
    return bytes;
  }

 private:
  Offset<fb::Step> write_step(const Program& program, const Kernel& kernel,
                              const Pipelines& pipelines, Offset<fb::StepSource> source) {
    using enum fb::Space;
    std::vector<fb::Binding> bindings;
    Offset<fb::CpuStep> cpu;
    if (program.cpu_steps.empty()) {
      bindings = {{Geometry, 0, 0, 0},
                  {Granules, 0, 0, 0},
                  {Status, 0, 0, 0},
                  {Weights, weights_.add_blob(kernel), 0, 0}};
    } else {
      cpu = write_cpu_step(builder_, weights_, program, program.cpu_steps[kernel.fusion]);
    }
    for (const BufferUse& use : kernel.buffers) {
      bindings.push_back(use.space == Weights ? bindings[kStandardBindings - 1]
                                              : binding_of(program, use));
    }
    const auto label = builder_.CreateSharedString(kernel.label);
    const auto tuning_key = builder_.CreateSharedString(kernel.tuning_key);
    const auto tile = builder_.CreateSharedString(kernel.tile);
    return fb::CreateStep(builder_, label, cpu.IsNull() ? pipelines.index.at(kernel.source) : 0,
                          builder_.shared(bindings), {}, &kernel.grid_x, &kernel.grid_y,
                          kernel.level, static_cast<float>(kernel.flops_per_cell),
                          static_cast<float>(kernel.bytes_per_cell), tuning_key, tile, source, cpu);
  }

  [[nodiscard]] Rounding rounding_of(const Program& program) const {
    Rounding rounding = Rounding::kNone;
    for (const Node& node : program.graph->nodes) {
      if (node.as<Conv>() != nullptr && node.as<Conv>()->operands != Operands::kF32)
        return Rounding::kOperands;
      if (node.matrix() != nullptr && weights_.rounds(*node.matrix()))
        rounding = Rounding::kWeights;
    }
    return std::ranges::any_of(program.kernels, &Kernel::uses_half) ? Rounding::kTensors : rounding;
  }

  Offset<fb::Program> write_program(const Variant& variant, size_t index,
                                    const Pipelines& pipelines) {
    const Program& program = variant.programs[index];
    const Graph& graph = *program.graph;
    std::vector<Offset<fb::Port>> ports;
    for (const Port& port : program.ports) ports.push_back(write_port(builder_, graph, port));
    std::vector<fb::Loop> loops;
    for (const auto& [first, end, passes, goes_on] : program.loops)
      loops.emplace_back(first, end, passes, binding_of(program, {fb::Space::Arena, goes_on}));
    std::vector<Offset<fb::Step>> steps;
    for (const Kernel& kernel : program.kernels) {
      Offset<fb::StepSource> source;
      if (!contents_->layers.empty()) {
        source = write_step_source(builder_, program, kernel, contents_->layers[index],
                                   variant.target.float16_storage && !variant.target.cpu);
      }
      steps.push_back(write_step(program, kernel, pipelines, source));
    }
    const Pair cell =
        graph.nodes[0].as<SampleImage>() != nullptr ? sampled_size(graph, 1, 1) : Pair{};
    const auto self_test = write_self_test(builder_, program, contents_->answers[index],
                                           test_inputs_[index], rounding_of(program));
    const fb::TypicalBatch typical = typical_batch(graph);
    return fb::CreateProgramDirect(
        builder_, graph.name.c_str(), &ports, &steps, program.arena.bytes_per_cell,
        program.max_cells, graph.batched, cell[0], cell[1], self_test,
        graph.loads_on_first_use ? fb::Loading::OnFirstUse : fb::Loading::AtStart, &typical,
        loops.empty() ? nullptr : &loops);
  }

  // What the kernels use, which may be less than the target has.
  Offset<fb::Requirements> write_requirements(const Target& target,
                                              const std::vector<const Kernel*>& kernels) {
    if (target.cpu) return fb::CreateRequirements(builder_);
    const auto most = [&](const auto& measure) {
      return static_cast<uint32_t>(
          std::invoke(measure, *std::ranges::max(kernels, {}, [&](const Kernel* kernel) {
                        return std::invoke(measure, *kernel);
                      })));
    };
    const bool uses_matrix = most(&Kernel::uses_matrix) != 0;
    const MatrixShape shape = target.matrix.value_or(MatrixShape{});
    const fb::MatrixShape matrix(shape.m, shape.n, shape.k);
    return fb::CreateRequirements(
        builder_, target.vulkan_minor,
        uses_matrix && !target.matrix_lane_order.empty() ? target.vendor_id : 0,
        target.float16_arithmetic && most(&Kernel::uses_half) != 0, uses_matrix ? &matrix : nullptr,
        uses_matrix ? target.subgroup_size : 0, most(&Kernel::threads), most(&Kernel::shared_bytes),
        most(&Kernel::storage_buffers), 0, uses_matrix && target.half_accumulator,
        target.texel_reads ? kTexelElements : 0);
  }

  // Compiles those that no earlier variant has.
  void write_modules(std::vector<const Kernel*> kernels, const Target& target) {
    std::erase_if(kernels, [&](const Kernel* kernel) {
      return modules_.contains({kernel->source, target.vulkan_minor});
    });
    std::vector<SpirvModule> modules(kernels.size());
    parallel_for(kernels.size(),
                 [&](size_t i) { modules[i] = compile_glsl(kernels[i]->source, target); });
    for (size_t i = 0; i < kernels.size(); ++i) {
      const std::vector<uint8_t> passages = code_.add(modules[i]);
      modules_[{kernels[i]->source, target.vulkan_minor}] =
          fb::CreatePackedSpirvDirect(builder_, &passages, modules[i].words.size());
    }
  }

  Offset<fb::Variant> write_variant(const Variant& variant) {
    const Target& target = variant.target;
    const Pipelines pipelines = distinct_pipelines(variant);
    write_modules(pipelines.kernels, target);
    std::vector<Offset<fb::Pipeline>> written;
    for (const Kernel* kernel : pipelines.kernels) {
      const auto name = builder_.CreateString(formatted("{}.{}", kernel->family, written.size()));
      const auto descriptors = builder_.shared(descriptors_of(*kernel));
      written.push_back(fb::CreatePipeline(builder_, name, {}, descriptors, 0,
                                           kernel->uses_matrix ? target.subgroup_size : 0,
                                           modules_.at({kernel->source, target.vulkan_minor})));
    }
    std::vector<Offset<fb::Program>> programs;
    for (size_t i = 0; i < variant.programs.size(); ++i) {
      programs.push_back(write_program(variant, i, pipelines));
    }
    const auto requirements = write_requirements(target, pipelines.kernels);
    Rounding rounding = Rounding::kNone;
    for (const Program& program : variant.programs)
      rounding = std::max(rounding, rounding_of(program));
    return fb::CreateVariantDirect(
        builder_, target.name.c_str(), requirements, rounding <= Rounding::kWeights, &written,
        &programs, target.vendor_id, target.cpu ? fb::Backend::Cpu : fb::Backend::Vulkan,
        rounding != Rounding::kNone);
  }

  const PlanContents* contents_;
  SharingBuilder builder_;
  std::vector<TestInputs> test_inputs_;
  WeightWriter weights_;
  CodePacker code_;
  // By their source and Vulkan version.
  std::map<std::pair<std::string_view, int>, Offset<fb::PackedSpirv>> modules_;
};

}  // namespace

fb::Binding binding_of(const Program& program, const BufferUse& use) {
  const auto index = static_cast<uint32_t>(use.index);
  if (use.space != fb::Space::Arena) return {use.space, index, 0, 0};
  return {use.space, index, static_cast<uint32_t>(program.arena.offsets[use.index]),
          static_cast<uint32_t>(program.buffer_bytes[use.index])};
}

std::vector<uint8_t> write_plan(const PlanContents& contents) {
  return PlanWriter(contents).write();
}

}  // namespace ocrc::compiler
