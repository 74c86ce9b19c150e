# The runtime library. It builds alone too: cmake -S runtime -B build
if(NOT TARGET ocrc_schemas)
  cmake_minimum_required(VERSION 3.25)
  project(ocrc_runtime LANGUAGES C CXX)
  add_subdirectory(../schemas schemas)
endif()

find_package(Threads REQUIRED)
find_path(OCRC_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS "$ENV{VULKAN_SDK}/include" REQUIRED)
include(volk.cmake)

# What code needs to include the runtime's own headers, as the runtime and its tests do.
add_library(ocrc_runtime_headers INTERFACE)
target_include_directories(ocrc_runtime_headers SYSTEM INTERFACE
  "${volk_folder}" "${OCRC_VULKAN_INCLUDE}")
target_compile_definitions(ocrc_runtime_headers INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN)
target_link_libraries(ocrc_runtime_headers INTERFACE ocrc_schemas)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS api/*.cpp base/*.cpp gpu/*.cpp ocr/*.cpp plan/*.cpp)
add_library(ocrc_runtime STATIC "${volk_folder}/volk.c" ${sources})
add_library(ocrc::runtime ALIAS ocrc_runtime)
set_target_properties(ocrc_runtime PROPERTIES
  CXX_STANDARD 17
  CXX_STANDARD_REQUIRED ON
  CXX_EXTENSIONS OFF
  POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden
  CXX_VISIBILITY_PRESET hidden)
target_include_directories(ocrc_runtime PUBLIC include)
target_link_libraries(ocrc_runtime PRIVATE ocrc_runtime_headers Threads::Threads ${CMAKE_DL_LIBS})
if(MSVC)
  target_compile_options(ocrc_runtime PRIVATE /GR- /EHs-c-)
  target_compile_definitions(ocrc_runtime PRIVATE _HAS_EXCEPTIONS=0)
else()
  target_compile_options(ocrc_runtime PRIVATE
    "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>" -ffunction-sections -fdata-sections)
endif()
