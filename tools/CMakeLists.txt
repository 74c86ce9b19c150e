add_subdirectory(device)

# All of the program but its command line and what it shares with ocrc-device, for the tests to link.
file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp inspect/*.cpp tuning/*.cpp verify/*.cpp)
add_library(ocrc_tools STATIC ${sources})
target_link_libraries(ocrc_tools PUBLIC ocrc_device_tools ocrc_sdk)

add_subdirectory(server)

file(GLOB command_line CONFIGURE_DEPENDS command_line/*.cpp)
add_executable(ocrc main.cpp ${command_line})
target_link_libraries(ocrc PRIVATE ocrc_tools ocrc_formats_on_demand)
add_dependencies(ocrc ocrc_formats ocrc_http)
set_target_properties(ocrc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# The parser is large and runs once: optimising it would only slow the build.
target_compile_options(ocrc PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-O1>)
target_link_options(ocrc PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
install(TARGETS ocrc)
