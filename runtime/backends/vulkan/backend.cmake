# Adds the Vulkan back end to the runtime's sources.
include(${CMAKE_CURRENT_LIST_DIR}/volk.cmake)
# An Android or OpenHarmony SDK has Vulkan headers of its own, which may be too old.
find_path(OCRC_VULKAN_INCLUDE vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include
  NO_CMAKE_FIND_ROOT_PATH REQUIRED)
target_include_directories(ocrc_runtime_headers SYSTEM INTERFACE "${volk_folder}")
ocrc_borrow_headers(ocrc_runtime_headers "${OCRC_VULKAN_INCLUDE}" vulkan vk_video)

file(GLOB vulkan_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cpp)
list(APPEND inner_sources "${volk_folder}/volk.c" ${vulkan_sources})
foreach(name backend device_query driver_cache instance pipeline remains requirements timer
    variant)
  list(APPEND start_up_sources ${CMAKE_CURRENT_LIST_DIR}/${name}.cpp)
endforeach()
