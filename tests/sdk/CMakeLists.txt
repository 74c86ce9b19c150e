# Usage: add_part_tests(NAME LIBRARY), for the files of this folder that end in _test.cpp.
function(add_part_tests name library)
  set(program ocrc_${name}_tests)
  file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE ${library} ocrc_compiler_formats Catch2::Catch2WithMain)
  target_compile_definitions(${program} PRIVATE OCRC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_compile_options(${program} PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)  # builds sooner
  catch_discover_tests(${program} TEST_PREFIX "${name}: " PROPERTIES
    ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    ENVIRONMENT_MODIFICATION VK_KHRONOS_VALIDATION_VALIDATE_SYNC=set:1
    FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")
endfunction()

add_part_tests(sdk ocrc_sdk)
# Beside the PDF worker.
set_target_properties(ocrc_sdk_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_executable(write_pages write_pages.cpp)
target_link_libraries(write_pages PRIVATE ocrc_sdk)
target_compile_options(write_pages PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
target_link_options(write_pages PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
set_target_properties(write_pages PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
