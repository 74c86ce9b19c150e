cmake_minimum_required(VERSION 3.25)
project(ocrc VERSION 0.1.0 LANGUAGES C CXX)

option(OCRC_RUNTIME_ONLY "Build the runtime library alone: no compiler, no ocrc program" OFF)
option(OCRC_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(OCRC_FUZZ "Build the fuzzers, which need Clang" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

if(MSVC)
  add_compile_options(/W4 /utf-8)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS) # standard C, such as fopen, is wanted
else()
  # Designated initialisers leave fields at their defaults on purpose.
  add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
endif()
if(MINGW)
  add_compile_options(-Wno-format) # it checks against an old C library, which had no %zu
endif()
include_directories(${PROJECT_SOURCE_DIR})

# The installed tree has the same shape everywhere, since its parts find each other by their paths.
if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED CMAKE_INSTALL_LIBDIR)
  set(CMAKE_INSTALL_LIBDIR lib)
endif()
include(GNUInstallDirs)

include(cmake/headers.cmake)
include(cmake/ocrcPlans.cmake)
add_subdirectory(schemas)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME runtime)
add_subdirectory(runtime)
if(EMSCRIPTEN) # which has no shared libraries, and no programs to install
  add_subdirectory(bindings/javascript)
  return()
endif()
include(cmake/package.cmake)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME tools)
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(samples)
  # Side by side, because Windows looks for a program's libraries in its folder.
  set_target_properties(ocrc_runtime ocrc_shared read_picture read_pages PROPERTIES
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
if(NOT OCRC_RUNTIME_ONLY)
  add_subdirectory(compiler)
  add_subdirectory(sdk)
  add_subdirectory(tools)
  add_subdirectory(bindings)
elseif(PROJECT_IS_TOP_LEVEL)
  include(cmake/device_program.cmake)
endif()

include(cmake/layers.cmake)

if(OCRC_BUILD_TESTS)
  enable_testing()
  find_package(Catch2 3 REQUIRED)
  include(Catch)
  include(tests/device.cmake)
  add_subdirectory(tests/cross)
  add_subdirectory(tests/order)
  add_subdirectory(tests/runtime)
  if(NOT OCRC_RUNTIME_ONLY)
    add_subdirectory(tests/compiler)
    add_subdirectory(tests/kernels)
    add_subdirectory(tests/sdk)
    add_subdirectory(tests/soak)
    add_subdirectory(tests/tools)
  endif()
endif()
if(OCRC_FUZZ OR (OCRC_BUILD_TESTS AND NOT OCRC_RUNTIME_ONLY))
  add_subdirectory(tests/fuzz)
endif()
