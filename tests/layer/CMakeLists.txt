# A Vulkan layer that makes lavapipe act as other devices. README.md lists its settings.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(test_layer MODULE ${sources})
target_include_directories(test_layer SYSTEM PRIVATE "${OCRC_VULKAN_INCLUDE}")
target_compile_definitions(test_layer PRIVATE VK_NO_PROTOTYPES)
set_target_properties(test_layer PROPERTIES WINDOWS_EXPORT_ALL_SYMBOLS ON)
file(GENERATE OUTPUT "$<TARGET_FILE_DIR:test_layer>/manifest/test_layer.json" INPUT manifest.json.in)

# What a test links to use simulated_device.h.
add_library(simulated_device INTERFACE)
target_compile_definitions(simulated_device INTERFACE
  OCRC_TEST_LAYER_FOLDER="$<TARGET_FILE_DIR:test_layer>/manifest")
add_dependencies(simulated_device test_layer)
