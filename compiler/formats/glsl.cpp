#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <shaderc/shaderc.hpp>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "compiler/embedded_files.h"
#include "compiler/error.h"
#include "compiler/formats/formats.h"
#include "schemas/packed_spirv.h"

namespace ocrc::compiler {
namespace {

class EmbeddedIncluder : public shaderc::CompileOptions::IncluderInterface {
 public:
  shaderc_include_result* GetInclude(const char* name, shaderc_include_type, const char*,
                                     size_t) override {
    const auto found = embedded_files().find(std::string("kernels/") + name);
    // shaderc takes an empty name for "not found".
    if (found == embedded_files().end()) return new shaderc_include_result{"", 0, "", 0, nullptr};
    return new shaderc_include_result{found->first.data(), found->first.size(),
                                      found->second.data(), found->second.size(), nullptr};
  }

  void ReleaseInclude(shaderc_include_result* result) override { delete result; }
};

bool is_id(spv_operand_type_t type) {
  return type == SPV_OPERAND_TYPE_ID || type == SPV_OPERAND_TYPE_TYPE_ID ||
         type == SPV_OPERAND_TYPE_SCOPE_ID || type == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID;
}

void append_roles(const spv_parsed_instruction_t& instruction, std::vector<SpirvRole>& roles) {
  const size_t first = roles.size();
  roles.resize(first + instruction.num_words, SpirvRole::kLiteral);
  roles[first] = SpirvRole::kOpening;
  for (const spv_parsed_operand_t& operand :
       std::span(instruction.operands, instruction.num_operands)) {
    SpirvRole& role = roles[first + operand.offset];
    if (operand.type == SPV_OPERAND_TYPE_RESULT_ID) role = SpirvRole::kResultId;
    if (is_id(operand.type)) role = SpirvRole::kUsedId;
  }
}

void keep_name(const spv_parsed_instruction_t& instruction,
               std::map<uint32_t, std::string>& names) {
  constexpr uint16_t kOpName = 5;
  if (instruction.opcode != kOpName) return;
  const std::string name = reinterpret_cast<const char*>(instruction.words + 2);
  if (!name.empty()) names[instruction.words[1]] = name;
}

void parse(spvtools::SpirvTools& tools, const std::vector<uint32_t>& words,
           const std::function<void(const spv_parsed_instruction_t&)>& take) {
  const auto skip_header = [](spv_endianness_t, const spv_parsed_header_t&) { return SPV_SUCCESS; };
  const bool parsed = tools.Parse(words, skip_header, [&](const spv_parsed_instruction_t& next) {
    take(next);
    return SPV_SUCCESS;
  });
  ensure(parsed, "a kernel's SPIR-V cannot be parsed");
}

}  // namespace

SpirvModule compile_glsl(const std::string& source, const Target& target) {
  static const shaderc::Compiler compiler;
  // Cooperative matrices need Vulkan 1.2's SPIR-V, and nothing needs a newer one.
  constexpr std::array kVersions{std::pair{shaderc_env_version_vulkan_1_0, SPV_ENV_VULKAN_1_0},
                                 std::pair{shaderc_env_version_vulkan_1_1, SPV_ENV_VULKAN_1_1},
                                 std::pair{shaderc_env_version_vulkan_1_2, SPV_ENV_VULKAN_1_2}};
  const auto [source_version, module_version] = kVersions.at(std::min(target.vulkan_minor, 2));
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, source_version);
  options.SetIncluder(std::make_unique<EmbeddedIncluder>());
  const auto compiled =
      compiler.CompileGlslToSpv(source, shaderc_compute_shader, "kernel", options);
  ensure(compiled.GetCompilationStatus() == shaderc_compilation_status_success,
         compiled.GetErrorMessage() + source);

  // Drivers inline and unroll for themselves; doing it here too costs seconds and bloats plans.
  // The optimiser validates its input first.
  std::string complaints;
  spvtools::Optimizer optimiser(module_version);
  optimiser.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                                   const char* message) { complaints += message; });
  optimiser.RegisterPass(spvtools::CreateStripDebugInfoPass());
  const std::vector<uint32_t> with_names(compiled.cbegin(), compiled.cend());
  SpirvModule module{.roles = std::vector(packed_spirv::kHeaderWords, SpirvRole::kLiteral)};
  const bool valid = optimiser.Run(with_names.data(), with_names.size(), &module.words);
  ensure(valid, complaints + source);

  spvtools::SpirvTools tools(module_version);
  parse(tools, with_names, [&](const auto& next) { keep_name(next, module.names); });
  parse(tools, module.words, [&](const auto& next) { append_roles(next, module.roles); });
  return module;
}

}  // namespace ocrc::compiler
