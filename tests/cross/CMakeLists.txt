# Host programs that use Vulkan themselves, beside the static runtime.
get_target_property(volk_source ocrc_runtime VOLK_SOURCE)
file(COPY "${volk_source}/volk.c" "${volk_source}/volk.h" DESTINATION volk)
find_library(OCRC_VULKAN_LOADER NAMES vulkan vulkan-1 HINTS ENV VULKAN_SDK PATH_SUFFIXES lib REQUIRED)

add_executable(host_with_volk vulkan_host.c "${CMAKE_CURRENT_BINARY_DIR}/volk/volk.c")
target_compile_definitions(host_with_volk PRIVATE HOST_USES_VOLK)
target_include_directories(host_with_volk SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/volk")
add_executable(host_with_loader vulkan_host.c)

foreach(host host_with_volk host_with_loader)
  target_include_directories(${host} SYSTEM PRIVATE "${OCRC_VULKAN_INCLUDE}")
  target_link_libraries(${host} PRIVATE ocrc::runtime)
  add_test(NAME ${host} COMMAND ${host})
endforeach()
target_link_libraries(host_with_loader PRIVATE "${OCRC_VULKAN_LOADER}")
