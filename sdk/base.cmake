# ocrc_sdk_base: the part of the library that needs only the runtime, and so builds for devices.

# This library is only headers, so a cross build can take it from the host.
get_filename_component(host_prefix "${OCRC_FLATC}/../.." ABSOLUTE)
find_path(OCRC_JSON_INCLUDE nlohmann/json.hpp
  HINTS "${host_prefix}/include" NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_package(Threads REQUIRED)
add_library(ocrc_json INTERFACE)
ocrc_borrow_headers(ocrc_json "${OCRC_JSON_INCLUDE}" nlohmann)

file(GLOB base_sources CONFIGURE_DEPENDS
  ${CMAKE_CURRENT_LIST_DIR}/engine/*.cpp ${CMAKE_CURRENT_LIST_DIR}/support/*.cpp)
add_library(ocrc_sdk_base STATIC ${base_sources})
target_compile_definitions(ocrc_sdk_base PUBLIC OCRC_VERSION="${PROJECT_VERSION}")
# libc++ before version 17 hides std::format without this.
target_compile_definitions(ocrc_sdk_base PUBLIC
  $<$<CXX_COMPILER_ID:Clang>:_LIBCPP_ENABLE_EXPERIMENTAL>)
target_link_libraries(ocrc_sdk_base PUBLIC ocrc_runtime ocrc_schemas ocrc_json Threads::Threads)
