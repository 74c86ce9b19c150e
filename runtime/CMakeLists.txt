# The runtime: ocrc::runtime is the static library, and ocrc::shared the shared one.
option(OCRC_VULKAN "Build the Vulkan back end" ON)
option(OCRC_CPU "Build the CPU back end" ON)
if(NOT (OCRC_VULKAN AND OCRC_CPU) AND NOT (OCRC_RUNTIME_ONLY AND (OCRC_VULKAN OR OCRC_CPU)))
  message(FATAL_ERROR "The runtime needs a back end, and everything else needs both.")
endif()
find_package(Threads REQUIRED)

# What code needs to include the runtime's own headers, as the runtime and its tests do.
add_library(ocrc_runtime_headers INTERFACE)
target_compile_definitions(ocrc_runtime_headers INTERFACE
  OCRC_WITH_VULKAN=$<BOOL:${OCRC_VULKAN}> OCRC_WITH_CPU=$<BOOL:${OCRC_CPU}>)
target_compile_definitions(ocrc_runtime_headers INTERFACE NOMINMAX WIN32_LEAN_AND_MEAN)
target_link_libraries(ocrc_runtime_headers INTERFACE ocrc_schemas)

function(add_runtime_library name)
  add_library(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES
    CXX_STANDARD 17
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${name}
    PRIVATE $<BUILD_INTERFACE:ocrc_runtime_headers> Threads::Threads ${CMAKE_DL_LIBS})
  if(MSVC)
    target_compile_options(${name} PRIVATE /GR- /EHs-c-)
    target_compile_definitions(${name} PRIVATE _HAS_EXCEPTIONS=0)
  else()
    target_compile_options(${name} PRIVATE
      "$<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions;-fno-rtti>" -ffunction-sections -fdata-sections)
  endif()
endfunction()

file(GLOB_RECURSE api_sources CONFIGURE_DEPENDS api/*.cpp)
file(GLOB_RECURSE inner_sources CONFIGURE_DEPENDS base/*.cpp ocr/*.cpp plan/*.cpp)
include(highway.cmake)
if(OCRC_VULKAN)
  include(backends/vulkan/backend.cmake)
endif()
if(OCRC_CPU)
  include(backends/cpu/backend.cmake)
endif()
set_source_files_properties(api/ocrc.cpp PROPERTIES
  COMPILE_DEFINITIONS OCRC_VERSION="${PROJECT_VERSION}")
# These run once, and mostly wait for the driver, so their size matters more than their speed.
set_source_files_properties(
  api/devices.cpp api/memory_bound.cpp api/plan_check.cpp base/cores.cpp base/file.cpp
  ocr/settings.cpp plan/loader.cpp plan/profile.cpp plan/self_test.cpp plan/variant.cpp
  plan/verify.cpp
  ${start_up_sources}
  PROPERTIES COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-Os>)
# Size counts on Arm boards. These weigh a page's lines, not its pixels, or wait for a GPU, in many
# small functions that nothing unwinds through.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  file(GLOB_RECURSE line_sources api/*.cpp backends/vulkan/*.cpp ocr/*.cpp plan/*.cpp)
  list(FILTER line_sources EXCLUDE REGEX
    "/(bit_map|elements|ink_map|json|picture|regions|sampler|small_print|weights)\\.cpp$")
  set_source_files_properties(${line_sources} PROPERTIES COMPILE_OPTIONS
    "$<$<CONFIG:Release>:-Os;-fno-asynchronous-unwind-tables;-fno-unwind-tables>")
endif()
add_runtime_library(ocrc_runtime STATIC ${inner_sources} ${api_sources})
add_library(ocrc::runtime ALIAS ocrc_runtime)
set_target_properties(ocrc_runtime PROPERTIES EXPORT_NAME runtime VOLK_SOURCE "${volk_source}")

if(EMSCRIPTEN)
  return()
endif()

# Only api/ is compiled again, with its functions exported; the static library gives the rest.
add_runtime_library(ocrc_shared SHARED ${api_sources})
add_library(ocrc::shared ALIAS ocrc_shared)
target_link_libraries(ocrc_shared PRIVATE ocrc_runtime)
set_target_properties(ocrc_shared PROPERTIES
  EXPORT_NAME shared OUTPUT_NAME ocrc EXPORT_COMPILE_COMMANDS OFF)
# A phone's app can carry only files that end in ".so".
if(NOT ANDROID AND NOT OHOS)
  set_target_properties(ocrc_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
if(WIN32)
  set_target_properties(ocrc_shared PROPERTIES PREFIX "")
  target_compile_definitions(ocrc_shared PRIVATE "OCRC_API=__declspec(dllexport)")
else()
  target_compile_definitions(ocrc_shared PRIVATE "OCRC_API=__attribute__((visibility(\"default\")))")
endif()
if(NOT WIN32 AND NOT APPLE)
  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
  target_link_options(ocrc_shared PRIVATE
    "LINKER:--version-script=${exports},--gc-sections,--as-needed,--no-undefined")
  set_target_properties(ocrc_shared PROPERTIES LINK_DEPENDS "${exports}")
endif()
