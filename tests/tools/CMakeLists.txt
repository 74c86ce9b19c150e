add_executable(ocrc_tools_tests
  hub_test.cpp
  ocr_files_test.cpp
  page_batch_test.cpp
  picture_test.cpp
  real_model_test.cpp
  search_test.cpp
  support_test.cpp
  tuning_test.cpp)
target_link_libraries(ocrc_tools_tests PRIVATE
  ocrc_tools ocrc_compiler_formats Catch2::Catch2WithMain)
target_compile_definitions(ocrc_tools_tests PRIVATE OCRC_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(ocrc_tools_tests PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)  # builds sooner
catch_discover_tests(ocrc_tools_tests TEST_PREFIX "tools: " PROPERTIES
  ENVIRONMENT VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
  ENVIRONMENT_MODIFICATION VK_KHRONOS_VALIDATION_VALIDATE_SYNC=set:1
  FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")

add_library(hide_vulkan_loader MODULE hide_vulkan_loader.c)
target_link_libraries(hide_vulkan_loader PRIVATE ${CMAKE_DL_LIBS})

add_executable(write_pages write_pages.cpp)
target_link_libraries(write_pages PRIVATE ocrc_tools)
target_compile_options(write_pages PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O0>)
target_link_options(write_pages PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
set_target_properties(write_pages PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
