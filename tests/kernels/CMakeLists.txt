add_executable(kernel_tests
  convolution_test.cpp
  fused_test.cpp
  gpu_check.cpp
  ocr_kernels_test.cpp
  precision_test.cpp
  simple_kernels_test.cpp)
target_link_libraries(kernel_tests PRIVATE ocrc_test_graphs ocrc::runtime Catch2::Catch2WithMain)
target_compile_definitions(kernel_tests PRIVATE
  OCRC_MATRIX_TARGET="${CMAKE_CURRENT_SOURCE_DIR}/lavapipe-matrix.json")

# The vector width sets lavapipe's subgroup size, which the matrix target pins at 8.
# These kernels run on little data, so optimising them would take longer than it saves.
set(kernel_test_environment
  GALLIVM_PERF=nopt
  LP_NATIVE_VECTOR_WIDTH=256
  VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
  VK_KHRONOS_VALIDATION_VALIDATE_SYNC=1
  VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1)
foreach(suite convolution fused ocr precision simple)
  add_test(NAME kernels_${suite} COMMAND kernel_tests "[${suite}]")
  set_tests_properties(kernels_${suite} PROPERTIES
    ENVIRONMENT "${kernel_test_environment}"
    FAIL_REGULAR_EXPRESSION "Validation (Error|Warning);VUID-;SYNC-HAZARD")
endforeach()
