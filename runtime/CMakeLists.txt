# The runtime: ocrc::runtime is the static library, and ocrc::shared the shared one.
include(volk.cmake)
find_package(Threads REQUIRED)
# An Android or OpenHarmony SDK has Vulkan headers of its own, which may be too old.
find_path(OCRC_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)

# What code needs to include the runtime's own headers, as the runtime and its tests do.
add_library(ocrc_runtime_headers INTERFACE)
target_include_directories(ocrc_runtime_headers SYSTEM INTERFACE "${volk_folder}")
ocrc_borrow_headers(ocrc_runtime_headers "${OCRC_VULKAN_INCLUDE}" vulkan vk_video)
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
file(GLOB_RECURSE inner_sources CONFIGURE_DEPENDS base/*.cpp gpu/*.cpp ocr/*.cpp plan/*.cpp)
set_source_files_properties(api/ocrc.cpp PROPERTIES
  COMPILE_DEFINITIONS OCRC_VERSION="${PROJECT_VERSION}")
# These run once, and mostly wait for the driver, so their size matters more than their speed.
set_source_files_properties(
  api/memory_bound.cpp api/plan_check.cpp ocr/settings.cpp plan/verify.cpp base/file.cpp gpu/device_query.cpp gpu/driver_cache.cpp gpu/instance.cpp gpu/pipeline.cpp
  plan/loader.cpp plan/profile.cpp plan/requirements.cpp plan/variant.cpp
  PROPERTIES COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<NOT:$<BOOL:${MSVC}>>>:-Os>)
add_runtime_library(ocrc_runtime STATIC "${volk_folder}/volk.c" ${inner_sources} ${api_sources})
add_library(ocrc::runtime ALIAS ocrc_runtime)
set_target_properties(ocrc_runtime PROPERTIES EXPORT_NAME runtime VOLK_SOURCE "${volk_source}")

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
