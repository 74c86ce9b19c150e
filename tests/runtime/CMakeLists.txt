add_subdirectory(../layer ../layer)

find_program(OCRC_GLSLC glslc REQUIRED)
set(toy_kernels)
foreach(kernel cls det rec scale)
  set(spirv "${CMAKE_CURRENT_BINARY_DIR}/${kernel}.spv.inc")
  add_custom_command(
    OUTPUT "${spirv}"
    COMMAND "${OCRC_GLSLC}" --target-env=vulkan1.0 -mfmt=c -o "${spirv}"
            "${CMAKE_CURRENT_SOURCE_DIR}/kernels/${kernel}.comp"
    DEPENDS kernels/${kernel}.comp kernels/batch.glsl kernels/sampling.glsl
    VERBATIM)
  list(APPEND toy_kernels "${spirv}")
endforeach()

add_executable(runtime_tests
  devices_test.cpp
  faults_test.cpp
  harness.cpp
  network_test.cpp
  ocr_parts_test.cpp
  plan_test.cpp
  reading_test.cpp
  toy_plans.cpp
  ${toy_kernels})
target_include_directories(runtime_tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(runtime_tests PRIVATE
  ocrc::runtime ocrc_runtime_headers simulated_device Catch2::Catch2WithMain)

add_test(NAME runtime COMMAND runtime_tests)
set_tests_properties(runtime PROPERTIES
  ENVIRONMENT "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation;VK_KHRONOS_VALIDATION_VALIDATE_SYNC=1;VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1"
  FAIL_REGULAR_EXPRESSION "Validation (Error|Warning);VUID-;SYNC-HAZARD")

add_executable(runtime_no_device_test no_device_test.c)
set_target_properties(runtime_no_device_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(runtime_no_device_test PRIVATE ocrc::runtime)
add_test(NAME runtime_no_device COMMAND runtime_no_device_test)
set_tests_properties(runtime_no_device PROPERTIES
  ENVIRONMENT "VK_DRIVER_FILES=${CMAKE_CURRENT_BINARY_DIR}/absent.json")
