add_library(ocrc_test_graphs STATIC test_graph.cpp)
target_link_libraries(ocrc_test_graphs PUBLIC ocrc_compiler)

add_executable(compiler_tests passes_test.cpp schedule_test.cpp target_test.cpp)
target_link_libraries(compiler_tests PRIVATE ocrc_test_graphs Catch2::Catch2WithMain)
add_test(NAME compiler COMMAND compiler_tests)
