# ocrc-device, and the part of tools/ that it shares with ocrc. Both need the runtime alone.

# These two libraries are only headers, so a cross build can take them from the host.
get_filename_component(host_prefix "${OCRC_FLATC}/../.." ABSOLUTE)
find_path(OCRC_JSON_INCLUDE nlohmann/json.hpp
  HINTS "${host_prefix}/include" NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_path(OCRC_CLI11_INCLUDE CLI/CLI.hpp
  HINTS "${host_prefix}/include" NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_package(Threads REQUIRED)

add_library(ocrc_tool_headers INTERFACE)
ocrc_borrow_headers(ocrc_tool_headers "${OCRC_JSON_INCLUDE}" nlohmann)
ocrc_borrow_headers(ocrc_tool_headers "${OCRC_CLI11_INCLUDE}" CLI)

add_library(ocrc_device_tools STATIC
  ../benchmark/bench.cpp
  ../benchmark/measure.cpp
  ../benchmark/replay.cpp
  ../benchmark/report.cpp
  ../benchmark/workloads.cpp
  ../engine/devices.cpp
  ../engine/gpu.cpp
  ../engine/internals.cpp
  ../engine/plan_file.cpp
  ../engine/session.cpp
  ../support/cache.cpp
  ../support/files.cpp
  ../support/shapes.cpp
  ../support/unfinished_files.cpp
  ../tuning/bundle.cpp
  ../tuning/outputs.cpp
  ../tuning/trials.cpp)
target_compile_definitions(ocrc_device_tools PUBLIC OCRC_VERSION="${PROJECT_VERSION}")
# libc++ before version 17 hides std::format without this.
target_compile_definitions(ocrc_device_tools PUBLIC
  $<$<CXX_COMPILER_ID:Clang>:_LIBCPP_ENABLE_EXPERIMENTAL>)
target_link_libraries(ocrc_device_tools
  PUBLIC ocrc_runtime ocrc_runtime_headers ocrc_tool_headers Threads::Threads)

add_executable(ocrc-device bench.cpp main.cpp statistics.cpp target.cpp test.cpp)
target_link_libraries(ocrc-device PRIVATE ocrc_device_tools)
set_target_properties(ocrc-device PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(ocrc-device PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Os>)
install(TARGETS ocrc-device)
