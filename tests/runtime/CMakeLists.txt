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

# Every Vulkan function that the runtime names, so that faulty_driver.cpp misses none.
file(GLOB_RECURSE runtime_sources ../../runtime/*.cpp ../../runtime/*.h)
set(vulkan_functions)
foreach(source IN LISTS runtime_sources)
  file(READ "${source}" text)
  string(REGEX MATCHALL "vk[A-Z][A-Za-z0-9]+" names "${text}")
  list(APPEND vulkan_functions ${names})
endforeach()
list(REMOVE_DUPLICATES vulkan_functions)
list(JOIN vulkan_functions ")\nOCRC_USES(" rows)
file(CONFIGURE OUTPUT vulkan_functions.inc CONTENT "OCRC_USES(@rows@)\n" @ONLY)

add_executable(runtime_tests
  camera_test.cpp
  counting_allocator.cpp
  cpp_header_test.cpp
  cpu_test.cpp
  decoding_test.cpp
  detail_test.cpp
  devices_test.cpp
  drivers_test.cpp
  faults_test.cpp
  faulty_driver.cpp
  frames_test.cpp
  harness.cpp
  jobs_test.cpp
  json_test.cpp
  memory_test.cpp
  network_test.cpp
  ocr_parts_test.cpp
  plan_test.cpp
  reading_test.cpp
  threads_test.cpp
  toy_plans.cpp
  ${toy_kernels})
target_include_directories(runtime_tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(runtime_tests PRIVATE
  OCRC_FROZEN_PLANS="${PROJECT_SOURCE_DIR}/tests/plans/format-2")
target_link_libraries(runtime_tests PRIVATE
  ocrc::runtime ocrc_runtime_headers simulated_device Catch2::Catch2WithMain)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  target_compile_definitions(runtime_tests PRIVATE OCRC_WRAPS_MALLOC)
  target_link_options(runtime_tests PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=_Znwm,--wrap=_Znam)
endif()

add_test(NAME runtime COMMAND runtime_tests "~[full]")
foreach(set IN LISTS OCRC_INSTRUCTION_SETS)
  add_test(NAME runtime_${set} COMMAND runtime_tests "[cpu]")
  set_tests_properties(runtime_${set} PROPERTIES LABELS instruction_set
    ENVIRONMENT OCRC_CPU_ISA=${set} SKIP_REGULAR_EXPRESSION "OCRC_CPU_ISA is")
endforeach()
add_test(NAME runtime_slow COMMAND runtime_tests "[full]")
set(slow_tests runtime_slow)
if(TARGET ocrc_sdk)
  add_executable(real_camera_test real_camera_test.cpp)
  target_link_libraries(real_camera_test PRIVATE
    ocrc_sdk ocrc_compiler_formats simulated_device Catch2::Catch2WithMain)
  target_compile_definitions(real_camera_test PRIVATE OCRC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  add_test(NAME runtime_real_camera COMMAND real_camera_test)
  set_tests_properties(runtime_real_camera PROPERTIES
    ENVIRONMENT_MODIFICATION GALLIVM_PERF=set:nopt SKIP_RETURN_CODE 4)
  list(APPEND slow_tests runtime_real_camera)
endif()
set_tests_properties(${slow_tests} PROPERTIES LABELS full)
set_tests_properties(runtime ${slow_tests} PROPERTIES
  ENVIRONMENT "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation;VK_KHRONOS_VALIDATION_VALIDATE_SYNC=1;VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1"
  FAIL_REGULAR_EXPRESSION "Validation (Error|Warning);VUID-;SYNC-HAZARD")

add_executable(runtime_no_device_test no_device_test.c)
set_target_properties(runtime_no_device_test PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(runtime_no_device_test PRIVATE ocrc::runtime)
add_test(NAME runtime_no_device COMMAND runtime_no_device_test)
set_tests_properties(runtime_no_device PROPERTIES
  ENVIRONMENT "VK_DRIVER_FILES=${CMAKE_CURRENT_BINARY_DIR}/absent.json")

add_executable(time_interfaces time_interfaces.cpp)
target_link_libraries(time_interfaces PRIVATE ocrc::runtime)
