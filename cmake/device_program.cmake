# Adds ocrc-device to a build of the runtime alone, if all that it needs is there.
get_filename_component(host_prefix "${OCRC_FLATC}/../.." ABSOLUTE)
find_path(OCRC_JSON_INCLUDE nlohmann/json.hpp HINTS "${host_prefix}/include" NO_CMAKE_FIND_ROOT_PATH)
find_path(OCRC_CLI11_INCLUDE CLI/CLI.hpp HINTS "${host_prefix}/include" NO_CMAKE_FIND_ROOT_PATH)
include(CheckCXXSourceCompiles)
set(CMAKE_REQUIRED_DEFINITIONS -D_LIBCPP_ENABLE_EXPERIMENTAL) # as in sdk/base.cmake
check_cxx_source_compiles("#include <format>\nint main() { return std::format(\"{}\", 1).empty(); }"
  OCRC_HAS_STD_FORMAT)

if(OCRC_JSON_INCLUDE AND OCRC_CLI11_INCLUDE AND OCRC_HAS_STD_FORMAT)
  include(sdk/base.cmake)
  add_subdirectory(tools/device)
else()
  message(WARNING "ocrc-device is left out: it needs CLI11, nlohmann's JSON and C++20's <format>.")
endif()
