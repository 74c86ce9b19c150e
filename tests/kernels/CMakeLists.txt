add_executable(kernel_tests
  convolution_test.cpp
  cpu_test.cpp
  fused_test.cpp
  gpu_check.cpp
  ocr_kernels_test.cpp
  precision_test.cpp
  simple_kernels_test.cpp)
target_link_libraries(kernel_tests PRIVATE
  ocrc_test_graphs ocrc_compiler_formats ocrc::runtime simulated_device Catch2::Catch2WithMain)
target_compile_definitions(kernel_tests PRIVATE
  OCRC_MATRIX_TARGET="${CMAKE_CURRENT_SOURCE_DIR}/lavapipe-matrix.json")

find_package(SPIRV-Tools-opt CONFIG REQUIRED)
add_executable(packing_test packing_test.cpp)
target_link_libraries(packing_test PRIVATE ocrc_test_graphs ocrc_compiler_formats ocrc::runtime
  ocrc_runtime_headers SPIRV-Tools-opt Catch2::Catch2WithMain)
add_test(NAME kernels_packing COMMAND packing_test)

# These kernels run on little data, so optimising them would take longer than it saves.
set(kernel_test_environment
  GALLIVM_PERF=nopt
  VK_KHRONOS_VALIDATION_VALIDATE_SYNC=1
  VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1)

# The vector width sets lavapipe's subgroup size. Further arguments are environment variables.
function(add_kernel_test name filter subgroup_size)
  math(EXPR width "32 * ${subgroup_size}")
  add_test(NAME kernels_${name} COMMAND kernel_tests "${filter}")
  set_tests_properties(kernels_${name} PROPERTIES
    ENVIRONMENT "${kernel_test_environment};LP_NATIVE_VECTOR_WIDTH=${width};VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation;${ARGN}"
    FAIL_REGULAR_EXPRESSION "Validation (Error|Warning);VUID-;SYNC-HAZARD")
endfunction()

foreach(suite convolution fused ocr precision simple)
  add_kernel_test(${suite} "[${suite}]" 8)
endforeach()

add_kernel_test(half_quirks "an overflow*" 8 OCRC_TEST_HALF=toward-zero,finite,flush)
set_tests_properties(kernels_half_quirks PROPERTIES SKIP_REGULAR_EXPRESSION "needs lavapipe")
add_kernel_test(many "[many]" 8)

# The same tests on the CPU, once for each instruction set. One that the machine lacks is skipped.
function(add_cpu_test name filter)
  add_test(NAME kernels_${name} COMMAND kernel_tests "${filter}")
  set_tests_properties(kernels_${name} PROPERTIES
    ENVIRONMENT "OCRC_TEST_TARGETS=${CMAKE_CURRENT_SOURCE_DIR}/cpu-fp32.json,cpu;${ARGN}"
    SKIP_REGULAR_EXPRESSION "OCRC_CPU_ISA is")
endfunction()
foreach(set IN LISTS OCRC_INSTRUCTION_SETS)
  add_cpu_test(${set} "[cpu],[convolution],[fused],[ocr],[precision],[simple]" OCRC_CPU_ISA=${set})
endforeach()
add_cpu_test(cpu_many "[many]")
set_tests_properties(kernels_cpu_many PROPERTIES LABELS full)

# Lavapipe's cache hands code for one vector width to another, which then crashes.
set(uncached MESA_SHADER_CACHE_DISABLE=true)
add_kernel_test(texels "~[many]" 16 OCRC_TEST_TARGETS=adreno-7xx ${uncached})
add_kernel_test(half_storage "~[many]" 4 OCRC_TEST_TARGETS=adreno-6xx,vulkan1.0 ${uncached})
add_kernel_test(float_accumulator "[fused]~every kind of tile*,[ocr],[precision]" 8
  OCRC_TEST_TARGETS=${CMAKE_CURRENT_SOURCE_DIR}/lavapipe-float-accumulator.json
  OCRC_TEST_MATRIX_SHAPES=8x8x16)
set_tests_properties(kernels_float_accumulator PROPERTIES SKIP_REGULAR_EXPRESSION "needs lavapipe")
set_tests_properties(kernels_many kernels_texels kernels_half_storage kernels_float_accumulator
  PROPERTIES LABELS full)
