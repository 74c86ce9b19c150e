add_library(ocrc_test_graphs STATIC random_layers.cpp test_graph.cpp)
target_link_libraries(ocrc_test_graphs PUBLIC ocrc_compiler)

add_executable(compiler_tests operator_manual_test.cpp passes_test.cpp random_graphs_test.cpp
  schedule_test.cpp target_test.cpp)
target_link_libraries(compiler_tests PRIVATE
  ocrc_test_graphs ocrc_compiler_formats Catch2::Catch2WithMain)
set_source_files_properties(operator_manual_test.cpp PROPERTIES COMPILE_DEFINITIONS
  "OCRC_KEPT_MANUAL=\"${PROJECT_SOURCE_DIR}/docs/reference/operators.md\";OCRC_FRESH_MANUAL=\"${CMAKE_CURRENT_BINARY_DIR}/operators.md\"")
add_test(NAME compiler COMMAND compiler_tests)
