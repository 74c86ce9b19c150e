add_part_tests(tools ocrc_tools)

add_library(hide_vulkan_loader MODULE hide_vulkan_loader.c)
target_link_libraries(hide_vulkan_loader PRIVATE ${CMAKE_DL_LIBS})
