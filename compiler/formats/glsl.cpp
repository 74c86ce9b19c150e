#include <algorithm>
#include <array>
#include <memory>
#include <shaderc/shaderc.hpp>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

#include "compiler/embedded_files.h"
#include "compiler/error.h"
#include "compiler/formats/formats.h"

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

}  // namespace

std::vector<uint32_t> compile_glsl(const std::string& source, const Target& target) {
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
  std::vector<uint32_t> module;
  const bool valid = optimiser.Run(compiled.cbegin(), compiled.cend() - compiled.cbegin(), &module);
  ensure(valid, complaints + source);
  return module;
}

}  // namespace ocrc::compiler
