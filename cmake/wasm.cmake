# WebAssembly with SIMD and threads, with the Emscripten on PATH.
find_program(emcc emcc REQUIRED NO_CMAKE_FIND_ROOT_PATH)
file(REAL_PATH "${emcc}" emcc)
cmake_path(GET emcc PARENT_PATH emscripten)
include("${emscripten}/cmake/Modules/Platform/Emscripten.cmake")

set(CMAKE_C_FLAGS_INIT "-msimd128 -pthread")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT}")
# To link a trial program, Emscripten would first spend minutes on C libraries for debugging.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
