# libFuzzer programs, which scripts/fuzz builds and runs. Each compiles only the sources it needs.
if(NOT OCRC_FUZZ)
  # Only for clang-tidy, which needs their compile commands.
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(fuzz_sources OBJECT EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(fuzz_sources PRIVATE ocrc_compiler ocrc::runtime ocrc_runtime_headers)
  target_compile_definitions(fuzz_sources PRIVATE ONNX_ML ONNX_NAMESPACE=onnx)
  return()
endif()

find_package(Protobuf CONFIG REQUIRED)
find_package(ONNX CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
add_compile_options(-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)

# Usage: add_fuzzer(NAME PATTERN...), with the patterns of its other sources, from the root.
function(add_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "ocr_graphs") # it needs the rest of the compiler
  add_executable(fuzz_${name} ${name}.cpp ${sources})
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/runtime/include)
  target_link_libraries(fuzz_${name} PRIVATE ocrc_runtime_headers)
endfunction()

add_fuzzer(onnx tests/fuzz/onnx_mutator.cpp compiler/formats/onnx.cpp
  compiler/import/*.cpp compiler/ir/*.cpp compiler/formatted.cpp compiler/same_math.cpp)
target_link_libraries(fuzz_onnx PRIVATE ONNX::onnx_proto protobuf::libprotobuf)
target_precompile_headers(fuzz_onnx PRIVATE
  <algorithm> <filesystem> <format> <functional> <map> <ranges> <set> <variant>)

add_fuzzer(boxes runtime/base/*.cpp runtime/ocr/bit_map.cpp runtime/ocr/boxes.cpp
  runtime/ocr/regions.cpp)
add_fuzzer(order runtime/base/*.cpp
  runtime/ocr/bidi.cpp runtime/ocr/order/*.cpp runtime/ocr/reading_order.cpp)
add_fuzzer(plan runtime/base/*.cpp runtime/backends/vulkan/*.cpp
  runtime/backends/cpu/verify.cpp runtime/backends/cpu/shapes.cpp runtime/plan/*.cpp
  runtime/ocr/*.cpp runtime/ocr/order/*.cpp runtime/api/plan_check.cpp)
target_sources(fuzz_plan PRIVATE ${PROJECT_BINARY_DIR}/runtime/volk/volk.c)
set_source_files_properties(${PROJECT_BINARY_DIR}/runtime/volk/volk.c PROPERTIES LANGUAGE CXX)

file(GLOB records RELATIVE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/compiler/targets/records/*)
list(TRANSFORM records PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE record_paths)
add_custom_command(
  OUTPUT records.cpp
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${records}" -DOUTPUT=records.cpp
          -P ${PROJECT_SOURCE_DIR}/compiler/embed_files.cmake
  DEPENDS ${record_paths}
  VERBATIM)
add_fuzzer(target compiler/targets/*.cpp compiler/tuning/*.cpp compiler/formatted.cpp)
target_sources(fuzz_target PRIVATE records.cpp)
target_link_libraries(fuzz_target PRIVATE nlohmann_json::nlohmann_json)
