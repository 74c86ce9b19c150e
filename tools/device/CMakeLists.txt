# ocrc-device, and the part of tools/ that it shares with ocrc. Both need the runtime alone.

# This library is only headers, so a cross build can take it from the host.
get_filename_component(host_prefix "${OCRC_FLATC}/../.." ABSOLUTE)
find_path(OCRC_CLI11_INCLUDE CLI/CLI.hpp
  HINTS "${host_prefix}/include" NO_CMAKE_FIND_ROOT_PATH REQUIRED)
add_library(ocrc_cli11 INTERFACE)
ocrc_borrow_headers(ocrc_cli11 "${OCRC_CLI11_INCLUDE}" CLI)

file(GLOB shared_sources CONFIGURE_DEPENDS ../benchmark/*.cpp ../common/*.cpp ../trials/*.cpp)
add_library(ocrc_device_tools STATIC ${shared_sources})
target_link_libraries(ocrc_device_tools PUBLIC ocrc_sdk_base ocrc_runtime_headers ocrc_cli11)

add_executable(ocrc-device bench.cpp main.cpp statistics.cpp target.cpp test.cpp)
target_link_libraries(ocrc-device PRIVATE ocrc_device_tools)
set_target_properties(ocrc-device PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_options(ocrc-device PRIVATE $<$<CXX_COMPILER_ID:GNU,Clang>:-Os>)
install(TARGETS ocrc-device)
