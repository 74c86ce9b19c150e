add_executable(soak soak.cpp)
target_link_libraries(soak PRIVATE ocrc::runtime)
set_target_properties(soak PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
