# Adds the CPU back end to the runtime's sources. Only Highway's headers are used, so nothing more
# is linked, and a cross build can take them from the host.
get_filename_component(host_prefix "${OCRC_FLATC}/../.." ABSOLUTE)
find_path(OCRC_HIGHWAY_INCLUDE hwy/contrib/math/fast_math-inl.h # only in 1.4 and later
  HINTS "${host_prefix}/include" NO_CMAKE_FIND_ROOT_PATH)
if(OCRC_HIGHWAY_INCLUDE)
  set(highway_source "${OCRC_HIGHWAY_INCLUDE}")
else()
  include(FetchContent)
  FetchContent_Declare(ocrc_highway
    GIT_REPOSITORY https://github.com/google/highway.git
    GIT_TAG 1.4.0
    GIT_SHALLOW ON
    SOURCE_SUBDIR headers-only) # absent, so Highway's own targets stay out of the build
  FetchContent_MakeAvailable(ocrc_highway)
  set(highway_source "${ocrc_highway_SOURCE_DIR}")
endif()
ocrc_borrow_headers(ocrc_runtime_headers "${highway_source}" hwy)

set(cpu_folder ${CMAKE_CURRENT_LIST_DIR})
file(GLOB cpu_sources CONFIGURE_DEPENDS ${cpu_folder}/*.cpp)
list(APPEND inner_sources ${cpu_sources})
foreach(name backend instruction_sets program verify)
  list(APPEND start_up_sources ${cpu_folder}/${name}.cpp)
endforeach()

# Usage: add_kernels(NAME [HIGHWAY_TARGET]). instruction_sets.cpp lists the same names.
macro(add_kernels name)
  add_runtime_library(ocrc_kernels_${name} OBJECT ${cpu_folder}/kernels/kernels.cpp)
  target_compile_definitions(ocrc_kernels_${name} PRIVATE
    OCRC_ISA=${name} HWY_HEADER_ONLY HWY_COMPILE_ONLY_STATIC HWY_DISABLE_PCLMUL_AES)
  if(${ARGC} GREATER 1)
    target_compile_definitions(ocrc_kernels_${name} PRIVATE HWY_BASELINE_TARGETS=${ARGV1})
    set_target_properties(ocrc_kernels_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    # Otherwise GCC holds each integer sum twice, and a product runs out of registers.
    target_compile_options(ocrc_kernels_${name} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-tree-coalesce-vars>)
  endif()
  if(NOT MSVC)
    # Unoptimised, they would be too slow even to test. No compiler may fuse what we did not.
    target_compile_options(ocrc_kernels_${name} PRIVATE -O2 -ffp-contract=off)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # GCC aligns Windows's stack to 16 bytes only, but spills wider vectors as if it did more.
    target_compile_options(ocrc_kernels_${name} PRIVATE -Wa,-muse-unaligned-vector-move)
  endif()
  list(APPEND inner_sources $<TARGET_OBJECTS:ocrc_kernels_${name}>)
endmacro()

add_kernels(baseline)
set(names baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND NOT MSVC)
  set(instruction_sets OCRC_X86_SETS)
  set(names sse2 avx2)
  add_kernels(avx2 HWY_AVX2)
  option(OCRC_AVX512 "Build the CPU's kernels for AVX-512 too" ON)
  if(OCRC_AVX512)
    list(APPEND instruction_sets OCRC_AVX512_SETS)
    list(APPEND names avx512 avx512-vnni avx512-bf16)
    add_kernels(avx512 HWY_AVX3)
    add_kernels(avx512_vnni HWY_AVX3_DL)
    add_kernels(avx512_bf16 HWY_AVX3_ZEN4)
  endif()
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$" AND NOT WIN32 AND NOT APPLE)
  set(instruction_sets OCRC_ARM_SETS)
  set(names neon neon-dot)
  add_kernels(neon_dot HWY_NEON_WITHOUT_AES)
  target_compile_options(ocrc_kernels_neon_dot PRIVATE -march=armv8.2-a+dotprod)
elseif(EMSCRIPTEN)
  # These stay out of the library, which must load without relaxed SIMD; see bindings/javascript.
  block()
    set(inner_sources)
    add_kernels(wasm_relaxed)
    add_kernels(wasm_dot)
    target_compile_options(ocrc_kernels_wasm_relaxed PRIVATE -mrelaxed-simd)
    target_compile_options(ocrc_kernels_wasm_dot PRIVATE -mrelaxed-simd -DOCRC_WASM_DOT)
    add_runtime_library(ocrc_relaxed_sets OBJECT ${cpu_folder}/instruction_sets.cpp)
    target_compile_options(ocrc_relaxed_sets PRIVATE -mrelaxed-simd)
    set_target_properties(ocrc_relaxed_sets PROPERTIES KERNEL_OBJECTS "${inner_sources}")
  endblock()
endif()
set(OCRC_INSTRUCTION_SETS "${names}" CACHE INTERNAL "What OCRC_CPU_ISA may name, for the tests")
set_source_files_properties(${cpu_folder}/instruction_sets.cpp PROPERTIES
  COMPILE_DEFINITIONS "${instruction_sets}")
