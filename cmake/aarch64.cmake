# 64-bit Arm Linux, with conda-forge's cross GCC or a distribution's, whichever is on PATH.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
find_program(CMAKE_C_COMPILER NAMES aarch64-conda-linux-gnu-gcc aarch64-linux-gnu-gcc REQUIRED)
find_program(CMAKE_CXX_COMPILER NAMES aarch64-conda-linux-gnu-g++ aarch64-linux-gnu-g++ REQUIRED)

# A program carries its C++ library, since a board's may be older than the compiler's. The linker
# still has to find the shared one, to check libocrc.so against it.
execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -print-file-name=libstdc++.so.6
  OUTPUT_VARIABLE cxx_library OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET cxx_library PARENT_PATH cxx_library_folder)
set(CMAKE_EXE_LINKER_FLAGS_INIT
  "-static-libstdc++ -static-libgcc -Wl,--gc-sections,--strip-debug,-rpath-link,${cxx_library_folder}")

# RELRO would pad the library to a multiple of 64 KiB, the largest page, to guard under 1 KB of it.
set(CMAKE_SHARED_LINKER_FLAGS_INIT -Wl,-z,norelro)
