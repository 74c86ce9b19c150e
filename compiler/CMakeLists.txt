find_package(Protobuf CONFIG REQUIRED)
find_package(ONNX CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(SHADERC REQUIRED IMPORTED_TARGET shaderc)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)

file(GLOB_RECURSE embedded CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/kernels/*.comp ${PROJECT_SOURCE_DIR}/kernels/*.glsl targets/records/*.json)
list(TRANSFORM embedded PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE embedded_paths)
add_custom_command(
  OUTPUT embedded_files.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${embedded}"
          -DOUTPUT=embedded_files.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_files.cmake
  DEPENDS embed_files.cmake ${embedded_paths}
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/compiler/formats/[^/]*$")
add_library(ocrc_compiler STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
target_compile_definitions(ocrc_compiler PRIVATE OCRC_VERSION="${PROJECT_VERSION}")
# A fused multiply-add rounds differently, and plans must be the same bytes on every machine.
target_compile_options(ocrc_compiler PRIVATE -ffp-contract=off)
# The interpreter's inner loops are most of a compile's time.
set_source_files_properties(reference/recurrence.cpp reference/windows.cpp PROPERTIES COMPILE_OPTIONS -O3)
target_link_libraries(ocrc_compiler
  PUBLIC ocrc_schemas
  PRIVATE nlohmann_json::nlohmann_json Threads::Threads)

# Whatever links ocrc_compiler also needs these objects, or else sdk/modules/formats_on_demand.cpp.
file(GLOB format_sources CONFIGURE_DEPENDS formats/*.cpp)
add_library(ocrc_compiler_formats OBJECT ${format_sources})
target_link_libraries(ocrc_compiler_formats
  PUBLIC ocrc_compiler
  PRIVATE ONNX::onnx_proto protobuf::libprotobuf PkgConfig::SHADERC SPIRV-Tools-opt)
# Protobuf's package lists eighty small libraries, each slow to load.
target_link_options(ocrc_compiler_formats INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
